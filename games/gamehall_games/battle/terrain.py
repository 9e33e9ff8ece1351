"""Makes a battle's map from its seed: the land, each player's bases, and the towns."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from gamehall_games.battle.field import BASE_RATE, WHOLE_BASE, Array, Field, neighbours_of
from gamehall_games.battle.grid import NOWHERE, Grid
from gamehall_games.game import Dice

FIRST_TROOPS: Final = 500
_LEVELS_FROM_PERCENTILE: Final = (5, 15, 60, 76, 88, 96)
"""Where each level above the deepest sea, -2, begins."""


def raise_land(grid: Grid, dice: Dice) -> Array:
    heights = np.array([dice.below(1024) for _ in range(grid.cells)])
    for _ in range(3):
        heights = (heights + heights[neighbours_of(grid)].sum(axis=0)) // 7
    percentiles = 100 * heights.argsort(kind="stable").argsort() // grid.cells
    return np.searchsorted(_LEVELS_FROM_PERCENTILE, percentiles, side="right") - 2


def mainland_of(grid: Grid, level: Array) -> Array:
    """The cells of the largest connected land, in order."""
    unvisited, largest = [*(level >= 0).tolist(), False], list[int]()
    assert not unvisited[NOWHERE]
    for first in range(grid.cells):
        if unvisited[first]:
            unvisited[first], land = False, [first]
            for cell in land:
                for neighbour in grid.neighbours[cell]:
                    if unvisited[neighbour]:
                        unvisited[neighbour] = False
                        land.append(neighbour)
            largest = max(largest, land, key=len)
    return np.array(sorted(largest))


def choose_bases(grid: Grid, mainland: Array, players: int, bases: int, grouped: bool, dice: Dice) -> list[list[int]]:
    """Each player's bases, its home first."""
    columns = mainland % grid.width
    slants = mainland // grid.width - columns // 2

    def distances(at: int) -> Array:
        across, along = columns - columns[at], slants - slants[at]
        steps: Array = np.abs([across, along, across + along]).max(axis=0)
        return steps

    chosen = [[int(distances(dice.below(len(mainland))).argmax())]]
    to_nearest = distances(chosen[0][0])
    while len(chosen) < players:
        chosen.append([int(to_nearest.argmax())])
        to_nearest = np.minimum(to_nearest, distances(chosen[-1][0]))
    for own in chosen * (bases - 1):
        candidates = np.flatnonzero(to_nearest >= min(2, max(1, to_nearest.max())))
        if len(candidates):
            pick = distances(own[0])[candidates].argmin() if grouped else dice.below(len(candidates))
            own.append(int(candidates[pick]))
            to_nearest = np.minimum(to_nearest, distances(own[-1]))
    return [mainland[own].tolist() for own in chosen]


def settle(field: Field, slots: Sequence[int], bases: int, grouped: bool, towns: int, dice: Dice) -> None:
    chosen = choose_bases(field.grid, mainland_of(field.grid, field.level), len(slots), bases, grouped, dice)
    for slot, cells in zip(slots, chosen, strict=True):
        field.owner[cells], field.parts[cells], field.rate[cells] = slot, WHOLE_BASE, BASE_RATE
        field.troops[slot, cells] = FIRST_TROOPS
    for cell in np.flatnonzero((field.level >= 0) & (field.parts == 0)) if towns else ():
        if dice.below(100) < 4 * towns:
            field.parts[cell], field.rate[cell] = WHOLE_BASE, 5 + dice.below(5)
