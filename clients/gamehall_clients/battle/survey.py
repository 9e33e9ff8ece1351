"""A view, sorted into what a player wants to know."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Final

from gamehall_games.battle.grid import NOWHERE, grid_of

INDEX, SIGHT, LEVEL, PARTS, RATE, OWNER, VECTORS, RESERVE, TROOPS = range(9)
WHOLE_BASE: Final = 4


class Survey:
    def __init__(self, seat: int, view: Any) -> None:
        slot = view["slots"][seat]
        self.grid = grid_of(view["width"], view["height"])
        self.cells = {cell[INDEX]: cell for cell in view["cells"]}
        self.impassable = {NOWHERE}
        self.ours: dict[int, int] = {}
        """Our troops, in each cell that has any."""
        self.theirs: dict[int, int] = {}
        self.bases: list[int] = []
        self.prizes: list[int] = []
        """Towns, and the bases of others, as last seen."""
        for index, cell in self.cells.items():
            if cell[LEVEL] < 0:
                self.impassable.add(index)
            elif everyone := sum(cell[TROOPS:]):
                if ours := cell[TROOPS + slot]:
                    self.ours[index] = ours
                if everyone > ours:
                    self.theirs[index] = everyone - ours
            if cell[PARTS] == WHOLE_BASE:
                (self.bases if cell[OWNER] == slot else self.prizes).append(index)
        self.held = {index: troops for index, troops in self.ours.items() if index not in self.theirs}

    def exits(self, cell: int) -> list[tuple[int, int]]:
        """Each direction that is not known to lead off the land, with the cell there."""
        return [(way, to) for way, to in enumerate(self.grid.neighbours[cell]) if to not in self.impassable]

    def distances(self, goals: Mapping[int, int]) -> dict[int, int]:
        """From each cell, the fewest steps to a goal. A goal counts as lying so many steps beyond its cell."""
        rings: defaultdict[int, set[int]] = defaultdict(set)
        for cell, steps in goals.items():
            rings[steps].add(cell)
        found: dict[int, int] = {}
        closed, neighbours = set(self.impassable), self.grid.neighbours
        while rings:
            steps = min(rings)
            ring = rings.pop(steps) - closed
            closed |= ring
            for cell in ring:
                found[cell] = steps
                rings[steps + 1].update(neighbours[cell])
        return found
