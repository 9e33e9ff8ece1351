"""Divides players into full tables, so that the costs of all the pairs that share a table add up to little.

No quick method is sure to find the least, so this fills the tables greedily and then swaps players in a tabu search.
It counts its work and not the time, and uses whole numbers, so the same costs always give the same tables.
"""

from collections.abc import Mapping
from random import Random
from typing import Final

import numpy as np
from numpy.typing import NDArray

_WORK: Final = 4_000_000
"""How many swaps one search may weigh. It runs on the matchmaker's loop."""
_WORK_PER_STEP: Final = 6_000
"""A step takes about as long as weighing this many, besides those that it does weigh."""
_STEPS_PER_PLAYER: Final = 10
"""A search to remove clashes gives up after so many steps without a gain."""
_LAST_STEPS: Final = 30
"""The same, in all, for the search that follows it."""
_BARRED: Final = np.iinfo(np.int64).max


def cheapest_tables(costs: NDArray[np.int64], seats: int, fixed: Mapping[int, int], clash: int) -> list[list[int]]:
    """Players are rows of `costs`. Each table is in order, and so is the list.

    `fixed` gives some players their tables. A pair that costs `clash` or more is a clash, and the search attends to
    those first.
    """
    table_of = np.array([fixed.get(player, -1) for player in range(len(costs))])
    is_fixed = table_of >= 0
    _fill_greedily(costs, table_of, seats)
    table_of = _improve(costs, table_of, is_fixed, least_cost=clash, patience=_STEPS_PER_PLAYER * len(costs))
    table_of = _improve(costs, table_of, is_fixed, least_cost=0, patience=_LAST_STEPS)
    return sorted(np.flatnonzero(table_of == table).tolist() for table in range(len(costs) // seats))


def _fill_greedily(costs: NDArray[np.int64], table_of: NDArray[np.int64], seats: int) -> None:
    """One table after another takes the unseated player who costs it least, or the first of equals."""
    for table in range(len(costs) // seats):
        while len(seated := np.flatnonzero(table_of == table)) < seats:
            table_of[np.where(table_of < 0, costs[seated].sum(axis=0), _BARRED).argmin()] = table


def _improve(
    costs: NDArray[np.int64], start: NDArray[np.int64], is_fixed: NDArray[np.bool], *, least_cost: int, patience: int
) -> NDArray[np.int64]:
    """Each player's table in the cheapest seating on a walk from `start`.

    Each step is the best swap, even for the worse, of a player whose own pairs cost at least `least_cost`. A player
    may not soon return to a table that it has left, unless that gives the cheapest seating so far.
    """
    best, table_of, players = start, start.copy(), np.arange(len(costs))
    # Both are by table and player.
    cost_at = np.stack([costs[start == table].sum(axis=0) for table in range(start.max() + 1)])
    barred_until = np.zeros_like(cost_at)
    dice, step, best_step, work, above_best = Random(0), 0, 0, 0, 0
    while work < _WORK and step - best_step < patience:
        own = cost_at[table_of, players]
        if not len(movers := np.flatnonzero((own >= least_cost) & ~is_fixed)):
            break
        rises, is_barred = cost_at - own, barred_until > step
        # By mover and partner: what each gains or loses at the other's table, which the other has left.
        changes = rises[:, movers][table_of].T + rises[table_of[movers]] - 2 * costs[movers]
        is_return = is_barred[:, movers][table_of].T | is_barred[table_of[movers]]
        changes[(is_return & (changes >= -above_best)) | (table_of[movers, None] == table_of) | is_fixed] = _BARRED
        row, other = divmod(int(changes.argmin()), len(costs))
        step, work = step + 1, work + _WORK_PER_STEP + changes.size
        if changes[row, other] == _BARRED:
            continue
        one = movers[row]
        for leaving, coming in (one, other), (other, one):
            cost_at[table_of[leaving]] += costs[coming] - costs[leaving]
            # A wait of varying length keeps the walk from going round in a circle.
            barred_until[table_of[leaving], leaving] = step + 2 + int(8 * dice.random())
        table_of[one], table_of[other] = table_of[other], table_of[one]
        if (above_best := above_best + int(changes[row, other])) < 0:
            best, best_step, above_best = table_of.copy(), step, 0
    return best
