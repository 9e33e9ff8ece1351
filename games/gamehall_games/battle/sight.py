"""What each viewer knows of the field.

A viewer's picture has a column for each cell: INDEX SIGHT LEVEL PARTS RATE OWNER VECTORS RESERVE T0 ... T5. It is
built from what the viewer may see, and changes are found by comparing pictures, so they cannot tell any more.
"""

from functools import cache
from typing import Final

import numpy as np

from gamehall_games.battle.field import NOBODY, SLOTS, Array, Field, neighbours_of

SPECTATOR: Final = 6
_UNKNOWN, _REMEMBERED, _IN_SIGHT = -1, 0, 1
_INDEX, _SIGHT, _LEVEL, _PARTS, _RATE, _OWNER, _VECTORS, _RESERVE, _TROOPS = range(9)
_SIGHT_RANGE: Final = 2
_LOWEST: Final = -2
_HIGHEST: Final = 64 * 64


class Sight:
    def __init__(self, field: Field, exploring: bool, hidden: bool) -> None:
        self._field = field
        self._exploring = exploring
        self._hidden = hidden
        self.pictures = np.zeros((SPECTATOR + 1, _TROOPS + 6, field.grid.cells), np.int16)
        """By viewer. With `exploring` they are also the viewers' memories."""
        self.pictures[:, _INDEX] = np.arange(field.grid.cells)
        self.pictures[:, _SIGHT], self.pictures[:, _OWNER] = _UNKNOWN, NOBODY
        self._earlier = self.pictures

    def look(self, *, is_over: bool) -> None:
        field, self._earlier, pictures = self._field, self.pictures, self.pictures.copy()
        self.pictures = pictures
        truth = np.vstack([np.full(field.grid.cells, _IN_SIGHT), field.state]).astype(np.int16)
        if self._exploring:
            pictures[:, _SIGHT] = np.minimum(pictures[:, _SIGHT], _REMEMBERED)
            pictures[:, _OWNER], pictures[:, _VECTORS:] = NOBODY, 0
            np.copyto(pictures[:SPECTATOR, _SIGHT:], truth, where=self._in_sight()[:, None])
        else:
            pictures[:, _SIGHT:] = truth
        is_own = pictures[:, _OWNER] == np.arange(SPECTATOR + 1)[:, None]
        pictures[:, _RESERVE] *= is_own
        if self._hidden:
            pictures[:, _VECTORS] *= is_own
        if is_over:
            pictures[SPECTATOR, _SIGHT:] = truth

    def known(self, viewer: int) -> Array:
        """A row for each cell that the viewer knows of."""
        picture = self.pictures[viewer]
        rows: Array = picture[:, picture[_SIGHT] != _UNKNOWN].T
        return rows

    def changed(self, viewer: int) -> Array:
        picture = self.pictures[viewer]
        rows: Array = picture.compress((picture != self._earlier[viewer]).any(axis=0), axis=1).T
        return rows

    def _in_sight(self) -> Array:
        field = self._field
        watchers = ((field.troops > 0) << SLOTS).sum(axis=0)
        for _ in range(_SIGHT_RANGE):
            watchers |= np.bitwise_or.reduce(watchers[neighbours_of(field.grid)])
        in_sight: Array = (watchers >> SLOTS & 1 == 1) | (field.owner == SLOTS)
        return in_sight


def as_lines(rows: Array) -> bytes:
    """A line of numbers for each row. Looking the digits up is ten times as fast as formatting them."""
    index = rows.astype(np.intp, order="C") - _LOWEST
    index[:, -1] += _HIGHEST - _LOWEST
    return _numerals().take(index).tobytes().translate(None, b"\0")


@cache
def _numerals() -> Array:
    """Each number with a space after it, and then each with a line end. Zero bytes pad them to a word, to copy fast."""
    return np.array([b"%d%s" % (number, end) for end in (b" ", b"\n") for number in range(_LOWEST, _HIGHEST)], "S8")
