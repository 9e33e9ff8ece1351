"""The cells of one battle, and the steps of a tick that act on all of them at once."""

from functools import lru_cache
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamehall_games.battle.grid import NOWHERE, Grid

Array: TypeAlias = NDArray[Any]

CAP: Final = 1000
"""The most troops that one player has in one cell."""
NOBODY: Final = -1
WHOLE_BASE: Final = 4
BASE_RATE: Final = 10

SLOTS: Final = np.arange(6)[:, None]
"""A column of the six slots, or of the six directions."""
COLUMNS: Final = ("level", "parts", "rate", "owner", "vectors", "reserve")


@lru_cache(maxsize=16)
def neighbours_of(grid: Grid) -> Array:
    """By direction and cell. Beyond the edge, a cell is its own neighbour."""
    table = np.array(grid.neighbours).T
    return np.where(table == NOWHERE, np.arange(grid.cells), table)


class Field:
    def __init__(self, grid: Grid, level: Array) -> None:
        self.grid = grid
        self.state = np.zeros((len(COLUMNS) + 6, grid.cells), np.int32)
        """All that there is to know. The arrays below are its rows."""
        self.level, self.parts, self.rate, self.owner, self.vectors, self.reserve = self.state[: len(COLUMNS)]
        self.troops = self.state[len(COLUMNS) :]
        """By slot and cell."""
        self.level[:], self.owner[:] = level, NOBODY
        neighbours = neighbours_of(grid)
        is_passable = (level[neighbours] >= 0) & (neighbours != np.arange(grid.cells))
        self._ways = np.array([is_passable, 8 - (level[neighbours] - level), neighbours])
        """By direction and cell: whether troops can go that way, how easily, and where it leads."""

    def holds(self, slot: int, cell: int) -> bool:
        troops = self.troops[:, cell].tolist()
        return bool(self.owner[cell] == slot and troops[slot] == sum(troops) > 0)

    def advance(self, tick: int) -> None:
        self._flow(tick)
        self._settle_ownership(self._fight())
        self._grow()

    def survivors(self) -> list[int]:
        """The slots that have troops, or a base that makes them."""
        has_base = (self.owner[self.parts == WHOLE_BASE] == SLOTS).any(axis=1)
        return [int(slot) for slot in np.flatnonzero(has_base | self.troops.any(axis=1))]

    def remove(self, slot: int) -> None:
        self.troops[slot] = 0
        self._hand(np.flatnonzero(self.owner == slot), NOBODY)

    def _flow(self, tick: int) -> None:
        own = self.troops[self.owner, np.arange(self.grid.cells)]
        spare = own - 100 * self.reserve
        cells = np.flatnonzero((self.vectors > 0) & (spare > 0) & (own == self.troops.sum(axis=0)))
        owners, spare = self.owner[cells], spare[cells]
        order = (np.arange(6) + tick) % 6
        is_passable, ease, neighbours = self._ways.take(cells, axis=2).take(order, axis=1)
        is_open = self.vectors[cells] >> order[:, None] & is_passable
        share = spare * ease // (96 * np.maximum(is_open.sum(axis=0), 1))
        asked = np.minimum((np.maximum(share, 1) * is_open).cumsum(axis=0), spare)
        asked[1:] -= asked[:-1].copy()
        # Each target is one player's troops in one cell.
        targets, troops = owners * self.grid.cells + neighbours, self.troops.reshape(-1)
        wanted, room = _totals(targets, asked, troops.size)[targets], CAP - troops[targets]
        sent = np.where(wanted > room, asked * room // np.maximum(wanted, 1), asked)
        self.troops[owners, cells] -= sent.sum(axis=0)
        troops += _totals(targets, sent, troops.size)

    def _fight(self) -> Array:
        """Returns the cells whose owner's troops were wiped out."""
        cells = np.flatnonzero((self.troops > 0).sum(axis=0) > 1)
        before = self.troops[:, cells]
        others = 12 * (before.sum(axis=0) - before)
        # Indexed by who strikes, who is struck, and the cell.
        blows = -(-before[:, None] * before // others[:, None]) * (SLOTS != SLOTS.T)[:, :, None]
        after = self.troops[:, cells] = np.maximum(before - blows.sum(axis=0), 0)
        wiped_out: Array = cells[((self.owner[cells] == SLOTS) & (before > 0) & (after == 0)).any(axis=0)]
        return wiped_out

    def _settle_ownership(self, wiped_out: Array) -> None:
        self._hand(wiped_out, NOBODY)
        present = self.troops > 0
        occupant = (present * SLOTS).sum(axis=0)
        taken = np.flatnonzero((present.sum(axis=0) == 1) & (occupant != self.owner))
        self._hand(taken, occupant[taken])

    def _grow(self) -> None:
        cells = np.flatnonzero((self.parts == WHOLE_BASE) & (self.owner != NOBODY))
        cells = cells[(self.troops[:, cells] > 0).sum(axis=0) < 2]
        owners = self.owner[cells]
        self.troops[owners, cells] = np.minimum(self.troops[owners, cells] + self.rate[cells], CAP)

    def _hand(self, cells: Array, owner: Array | int) -> None:
        self.owner[cells] = owner
        self.vectors[cells] = self.reserve[cells] = 0


def _totals(targets: Array, amounts: Array, size: int) -> Array:
    """The sums are small enough for floating point to be exact."""
    return np.bincount(targets.ravel(), amounts.ravel(), size).astype(np.int32)
