"""Who takes the first seat, in a format whose pairs depend on results."""

from collections import defaultdict
from collections.abc import Iterable

from gamehall_proto.tournament import Match


class Seats:
    """The seats that each slot has had. A game that was not played gave nobody a seat."""

    def __init__(self, matches: Iterable[Match]) -> None:
        had: dict[int, list[int]] = defaultdict(list)
        for match in matches:
            for index, bout in enumerate(match.bouts):
                if bout.was_played:
                    first, second = match.seated(index)
                    had[first].append(1)
                    had[second].append(-1)
        self._leaning: dict[int, int] = defaultdict(int)
        """Above 0 if the slot is due the second seat: by the count of each, and between equal counts by the last."""
        self._barred: set[tuple[int, int]] = set()
        """A slot, and the seat that it would get a third time running, or three times more often than the other."""
        for slot, signs in had.items():
            self._leaning[slot] = 4 * sum(signs) + signs[-1]
            for seat, sign in enumerate((1, -1)):
                if signs[-2:] == [sign, sign] or sign * sum(signs) >= 2:
                    self._barred.add((slot, seat))

    def breaches(self, one: int, other: int) -> int:
        """How many of the two get a seat that they should not, however they are seated."""
        return min(self._breaches(one, other), self._breaches(other, one))

    def are_due_the_same(self, one: int, other: int) -> bool:
        return self._leaning[one] * self._leaning[other] > 0

    def order(self, one: int, other: int, board: int) -> tuple[int, int]:
        """The two by seat. Where nothing else decides it, the boards take turns."""
        as_given = self._breaches(one, other), self._leaning[one], board % 2
        swapped = self._breaches(other, one), self._leaning[other], 0
        return (one, other) if as_given <= swapped else (other, one)

    def _breaches(self, first: int, second: int) -> int:
        return ((first, 0) in self._barred) + ((second, 1) in self._barred)
