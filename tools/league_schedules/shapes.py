"""The shapes that a schedule can have: its circles, and a symmetry that each base round is made to have.

A symmetry leaves fewer choices and as many fewer counts to get right, and a smaller problem is far quicker to solve.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd

from gamehall_competitions.formats.tables.schedule import turned

ORDERS = range(2, 12)


@dataclass(frozen=True)
class Shape:
    circles: list[int]
    turns: int
    symmetry: list[int]
    """A permutation of the positions, which maps the tables of a base round onto each other."""
    order: int
    """The length of each of its cycles, apart from the positions that it fixes."""

    def fixed_tables(self, seats: int) -> int | None:
        """The fewest tables that the symmetry can map onto themselves, if any round has that symmetry."""
        tables = len(self.symmetry) // seats
        fixed = sum(position == image for position, image in enumerate(self.symmetry)) if self.order > 1 else 0
        counts = range(tables % self.order, tables + 1, self.order)
        return next((count for count in counts if count * (seats % self.order) <= fixed <= count * seats), None)


def shapes(positions: int, apart: int, seats: int) -> Iterator[Shape]:
    """Equal circles, with at most one position left over. The last `apart` positions stay among themselves."""
    for size in range(1, positions - apart + 1):
        count, left_over = divmod(positions - apart, size)
        if left_over <= 1:
            for shape in _with_circles(size, count, left_over, apart):
                if _has_equal_cycles(shape) and shape.fixed_tables(seats) is not None:
                    yield shape


def _with_circles(size: int, count: int, left_over: int, apart: int) -> Iterator[Shape]:
    main = [size] * count + [1] * left_over
    yield Shape(main + [1] * apart, size, list(range(sum(main) + apart)), 1)
    for order in ORDERS:
        for cycles in range(apart // order + 1):
            rest = [order] * cycles + [1] * (apart - order * cycles)
            if size % order == 0 and (not cycles or gcd(size // order, order) == 1):
                # The round comes back to itself after a part of a full turn.
                yield Shape(main + rest, size // order, turned(main + rest, size // order), order)
            others = [size * count + each for each in turned([1] * left_over + rest, 1)]
            for moved in {0, count // order}:
                circle_after = turned([order] * moved + [1] * (count - order * moved), 1)
                for factor in _factors(size, order) + [1] * bool(moved):
                    images = [circle * size + index * factor % size for circle in circle_after for index in range(size)]
                    yield Shape(main + [1] * apart, size, images + others, order)


def _factors(size: int, order: int) -> list[int]:
    """One generator of each cyclic group of that order among the units modulo `size`."""
    units = [unit for unit in range(2, size) if pow(unit, order, size) == 1]
    powers = {unit: {pow(unit, exponent, size) for exponent in range(order)} for unit in units}
    return sorted({frozenset(group): unit for unit, group in powers.items() if len(group) == order}.values())


def _has_equal_cycles(shape: Shape) -> bool:
    images = shape.symmetry
    fixed = {position for position, image in enumerate(images) if position == image}
    for _ in range(shape.order - 1):
        if any(position == image and position not in fixed for position, image in enumerate(images)):
            return False
        images = [shape.symmetry[image] for image in images]
    return True
