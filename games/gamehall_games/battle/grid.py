"""The board's geometry: flat-topped hexagons, with odd columns half a cell lower. A cell is row * width + column."""

from functools import lru_cache
from itertools import product
from typing import Final

NOWHERE: Final = -1
MIDDLE: Final = 6
"""Directions are 0 to 5, clockwise from north. This is the part of a cell that is in none of them."""

_STEPS: Final = (
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
    ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
)
"""From an even column, and from an odd one."""
_PIXEL_STEPS: Final = ((0, -28), (24, -14), (24, 14), (0, 28), (-24, 14), (-24, -14))
_CELL_RADIUS_SQUARED: Final = 260
_MIDDLE_RADIUS_SQUARED: Final = 25


class Grid:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.cells = width * height
        self.neighbours = [
            [self._cell(column + across, row + down) for across, down in _STEPS[column % 2]]
            for row, column in product(range(height), range(width))
        ]
        """By cell and direction. `NOWHERE` beyond the edge."""

    def centre(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, self.width)
        return 24 * column + 16, 28 * row + 14 + 14 * (column % 2)

    def point(self, cell: int, direction: int) -> tuple[int, int]:
        """A pixel that `locate` takes for this cell and direction."""
        (x, y), (across, down) = self.centre(cell), (*_PIXEL_STEPS, (0, 0))[direction]
        return x + across // 3, y + down // 3

    def locate(self, x: int, y: int) -> tuple[int, int] | None:
        """The cell that a pixel is in, and its direction there or `MIDDLE`."""
        near = (self._cell(x // 24 + across, y // 28 + down) for down in (-1, 0, 1) for across in (-1, 0, 1))
        offsets = ((x - (at := self.centre(cell))[0], y - at[1], cell) for cell in near if cell != NOWHERE)
        nearest = min(((dx * dx + dy * dy, cell, dx, dy) for dx, dy, cell in offsets), default=None)
        if nearest is None or nearest[0] > _CELL_RADIUS_SQUARED:
            return None
        squared, cell, dx, dy = nearest
        if squared <= _MIDDLE_RADIUS_SQUARED:
            return cell, MIDDLE
        products = [dx * across + dy * down for across, down in _PIXEL_STEPS]
        return cell, products.index(max(products))

    def _cell(self, column: int, row: int) -> int:
        return row * self.width + column if 0 <= column < self.width and 0 <= row < self.height else NOWHERE


@lru_cache(maxsize=16)
def grid_of(width: int, height: int) -> Grid:
    return Grid(width, height)
