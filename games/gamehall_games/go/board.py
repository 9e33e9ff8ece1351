"""The geometry of Go, on bitboards.

A set of points is an integer. Point `x-y` is bit `(y - 1) * (size + 1) + x - 1`: each row ends in a spare bit, so that
a shift never wraps round an edge. That number is also the point's index in a board's text, whose `/` is the spare bit.
"""

from functools import cache
from itertools import compress
from typing import Final

MIN_SIZE: Final = 2
MAX_SIZE: Final = 19
STONES: Final = "BW"
"""By seat."""
EMPTY: Final = "."

_TRUTH: Final = bytes.maketrans(b"01", b"\0\1")


class Board:
    """The tables for one board size. Get it from `board_of`."""

    __slots__ = ("_names", "_stride", "blank", "everywhere", "indexes", "neighbours", "size")

    def __init__(self, size: int) -> None:
        if not MIN_SIZE <= size <= MAX_SIZE:
            raise ValueError(f"board size {size} is not from {MIN_SIZE} to {MAX_SIZE}")
        self.size = size
        self._stride = size + 1
        self.blank = "/".join([EMPTY * size] * size)
        self._names = [f"{index % self._stride + 1}-{index // self._stride + 1}" for index in range(len(self.blank))]
        self.indexes = {name: index for index, name in enumerate(self._names) if self.blank[index] == EMPTY}
        self.everywhere = self.find(self.blank, EMPTY)
        self.neighbours = [self.beside(1 << index) for index in range(len(self.blank))]

    def find(self, text: str, mark: str) -> int:
        """The points that have this mark in a board's text."""
        return int(text[::-1].translate(_digits(mark)), 2)

    def names(self, points: int) -> list[str]:
        return list(compress(self._names, f"{points:b}"[::-1].encode().translate(_TRUTH)))

    def beside(self, points: int) -> int:
        stride = self._stride
        return (points << 1 | points >> 1 | points << stride | points >> stride) & self.everywhere

    def eyes(self, mine: int) -> int:
        """The other points that have only these stones beside them."""
        others = self.everywhere ^ mine
        return others & ~self.beside(others)

    def chain_in_atari(self, stone: int, stones: int, empty: int) -> int:
        """This stone's chain, or 0 as soon as two liberties are found, which are usually near."""
        stride, chain = self._stride, stone
        reach = stone | self.neighbours[stone.bit_length() - 1]
        while (reach & empty).bit_count() < 2:
            if (grown := reach & stones) == chain:
                return chain
            chain = grown
            reach = chain | chain << 1 | chain >> 1 | chain << stride | chain >> stride
        return 0

    def areas(self, black: int, white: int) -> tuple[int, int]:
        """Each colour's stones, plus the empty points that reach only that colour."""
        empty = self.everywhere ^ (black | white)
        by_black, by_white = self.flood(black, black | empty), self.flood(white, white | empty)
        return (by_black & ~by_white).bit_count(), (by_white & ~by_black).bit_count()

    def flood(self, seeds: int, within: int) -> int:
        stride = self._stride
        while (grown := (seeds | seeds << 1 | seeds >> 1 | seeds << stride | seeds >> stride) & within) != seeds:
            seeds = grown
        return seeds


@cache
def board_of(size: int) -> Board:
    return Board(size)


def marked(text: str, points: int, mark: str) -> str:
    """A board's text with this mark on these points."""
    while points:
        index = points.bit_length() - 1
        text = f"{text[:index]}{mark}{text[index + 1 :]}"
        points ^= 1 << index
    return text


@cache
def _digits(mark: str) -> dict[int, str]:
    return {ord(other): "01"[other == mark] for other in f"{STONES}{EMPTY}/"}
