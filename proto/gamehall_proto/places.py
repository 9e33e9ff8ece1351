"""Places in a game. The best is 1, and seats that are level share the better place: 1, 2, 2, 4."""

from collections.abc import Sequence
from typing import TypeVar

from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.record_pb2 import Ruling

_Merit = TypeVar("_Merit", float, tuple[float, ...])


def places_by(merits: Sequence[_Merit]) -> list[int]:
    """By seat. A higher merit is better."""
    return [1 + sum(other > merit for other in merits) for merit in merits]


def places_of(result: Ending | Ruling, seats: int) -> list[int]:
    """By seat. If the result has only winners, they share the first place and the others the next."""
    return result.places[:] or places_by([seat in result.winners for seat in range(seats)])


def winners_by(places: Sequence[int]) -> tuple[int, ...]:
    """The seats in the first place. If that is all of several, it is a draw."""
    first = tuple(seat for seat, place in enumerate(places) if place == 1)
    return () if len(first) == len(places) > 1 else first


def scores_of(ending: Ending) -> list[float] | None:
    """By seat, as they are shown: a whole number has no fraction. `None` if the game gave none."""
    return [int(score) if score.is_integer() and abs(score) < 2**53 else score for score in ending.scores] or None
