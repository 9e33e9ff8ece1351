"""Adds a finished pair of games to a meeting."""

import hashlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from gamehall_proto.match.tally import Cause, Meeting, Pentanomial

KEPT_PAIRS: Final = 4
"""So many of a meeting's first pairs are remembered, to see whether they come again."""


class CountedGame(NamedTuple):
    """As the first player of its meeting sees it, whichever seat that had."""

    points: float
    """0, ½ or 1."""
    play: str = ""
    """Equal for two games if their openings and moves are. Empty if those are not known."""
    forfeits: tuple[Cause | None, Cause | None] = (None, None)
    """By each of the two players."""
    is_adjudicated: bool = False


def count_pair(meeting: Meeting, games: Sequence[CountedGame]) -> Meeting:
    """The meeting with these two games too. The one that is given stays as it was."""
    points = [game.points for game in games]
    if len(points) != 2 or not {0, 0.5, 1}.issuperset(points):
        raise ValueError(f"a pair is two games of 0, 0.5 or 1 point, not {points}")
    pentanomial = list(meeting.pentanomial)
    pentanomial[round(2 * sum(points))] += 1
    forfeits = tuple(dict(causes) for causes in meeting.forfeits)
    for game in games:
        for causes, cause in zip(forfeits, game.forfeits, strict=True):
            if cause:
                causes[cause] = causes.get(cause, 0) + 1
    digest = _digest_of(games)
    return meeting.model_copy(
        update={
            "wins": meeting.wins + points.count(1),
            "draws": meeting.draws + points.count(0.5),
            "losses": meeting.losses + points.count(0),
            "pentanomial": tuple(pentanomial),
            "forfeits": forfeits,
            "adjudicated": meeting.adjudicated + sum(game.is_adjudicated for game in games),
            "first_pairs": (*meeting.first_pairs, digest)[:KEPT_PAIRS],
            "distinct": _distinct_after(meeting, digest),
        }
    )


def is_all_the_same(meeting: Meeting) -> bool:
    """It has several pairs, and each was the first over again."""
    return 0 < meeting.repeats == meeting.pairs - 1


def _distinct_after(meeting: Meeting, digest: str) -> Pentanomial | None:
    """Deterministic programs play their first pairs again, in order, each time that the book starts over."""
    first = meeting.first_pairs
    if meeting.distinct:
        place = meeting.pairs % sum(meeting.distinct)
        if place >= len(first) or digest == first[place]:
            return meeting.distinct
    # If the first pairs had repeats among themselves, the programs vary little, and a later one is by chance too.
    is_first_again = digest != "" and first[:1] == (digest,) and len(set(first)) == len(first)
    return meeting.pentanomial if is_first_again else None


def _digest_of(games: Sequence[CountedGame]) -> str:
    """With the points, since in a game of luck the same moves may end differently."""
    if not all(game.play for game in games):
        return ""
    both = sorted((game.play, float(game.points)) for game in games)
    return hashlib.blake2b(ascii(both).encode(), digest_size=8).hexdigest()
