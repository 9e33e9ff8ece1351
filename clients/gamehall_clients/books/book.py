"""A book that is ready to be played from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Final, Self

from gamehall_clients.books.formats.format import Opening

_ROUNDS: Final = 8


@dataclass(frozen=True)
class Book:
    size: int
    read: Callable[[int], Opening]
    """By its place in the file, not counting duplicates."""
    digest: str
    """Of the text. It does not depend on the order, the line ends or the compression."""
    seed: int | None = None
    """`None` for the file's order."""
    close: Callable[[], None] = lambda: None
    duplicates: int = 0
    """How many openings are left out, and not in `size`, because an earlier one reaches the same position."""

    def __len__(self) -> int:
        return self.size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def opening(self, number: int) -> Opening:
        """Counted from 0. Once all have been used, they come again in the same order."""
        place = number % self.size
        return self.read(place if self.seed is None else _shuffled(place, self.size, self.seed))

    def shuffled(self, seed: int) -> Self:
        """The same book in another order. To close either closes both."""
        return replace(self, seed=seed)


def _shuffled(place: int, size: int, seed: int) -> int:
    """A permutation that needs no table: a Feistel network, applied until its result is below the size."""
    half_bits = (size.bit_length() + 1) // 2
    mask = (1 << half_bits) - 1
    while True:
        left, right = place >> half_bits, place & mask
        for round_ in range(_ROUNDS):
            noise = blake2b(f"{seed} {round_} {right}".encode(), digest_size=4).digest()
            left, right = right, (left + int.from_bytes(noise)) & mask
        if (place := left << half_bits | right) < size:
            return place
