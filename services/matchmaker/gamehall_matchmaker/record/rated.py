"""Which games count for the ratings, and the words for why one does not.

The matchmaker marks a game as it starts. The recorder applies the daily limit, since only it sees every result.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Final, Literal, Protocol

from gamehall_proto.endings import is_halls_fault
from gamehall_proto.journal_pb2 import GUEST, HOUSE_PLAYER, Ending, Opening, Unrated
from gamehall_proto.names import key_of

DAILY_LIMIT: Final = 5
"""Outside tournaments, how many games of one kind two players can have rated in a day."""
DAY_S: Final = 24 * 3600
_OVER_LIMIT: Final = f"the same players are rated in only {DAILY_LIMIT} games a day, outside tournaments"
SET_ASIDE: Final = "a ruling says that it does not count"

Origin = Literal["queue", "challenge", "rematch", "early_start"]
"""How players met outside a tournament. Only in the queue did they not choose each other."""

_CHOSEN: Final = {"challenge": Unrated.CHALLENGE, "rematch": Unrated.REMATCH, "early_start": Unrated.EARLY_START}
_WORDS: Final[dict[int, str]] = {
    Unrated.ONE_PLAYER: "it has only one player",
    Unrated.HOUSE_PLAYER: "one of its players is a house player",
    Unrated.GUEST: "one of its players is a guest",
    Unrated.OWN_OPTIONS: "its players chose its options",
    Unrated.CHALLENGE: "it is a challenge",
    Unrated.REMATCH: "it is a rematch",
    Unrated.EARLY_START: "a player started its table early",
    Unrated.ARENA: "it belongs to an arena, which has a ladder of its own",
    Unrated.MATCH: "it belongs to a match, which has figures of its own",
}


class Seated(Protocol):
    """The player in a seat, of a live game or a stored one."""

    @property
    def registered(self) -> bool: ...

    @property
    def house(self) -> bool: ...


class PairsAtLimit:
    """Those that have had all their rated games of the day, as the recorder tells. Only for showing live games."""

    def __init__(self) -> None:
        self._day = 0
        self._pairs: set[str] = set()

    def add(self, day: int, pairs: Iterable[str]) -> None:
        if day != self._day:
            self._day, self._pairs = day, set()
        self._pairs.update(pairs)

    def has_any(self, day: int, pairs: Iterable[str]) -> bool:
        return day == self._day and not self._pairs.isdisjoint(pairs)


def mark(opening: Opening, seats: Sequence[Seated], origin: Origin, *, is_usual: bool, rate_challenges: bool) -> None:
    """Note in a new game's opening whether it is rated. `is_usual` says that it has the hall's own options."""
    if opening.arena:
        opening.unrated = Unrated.ARENA
    elif opening.HasField("match"):
        opening.unrated = Unrated.MATCH
    elif cause := _cause_among(seats):
        opening.unrated = cause
    elif opening.tournament:
        opening.rated = True
    elif origin != "queue" and not rate_challenges:
        opening.unrated = _CHOSEN[origin]
    elif not is_usual:
        # A player could choose options that only it can win with.
        opening.unrated = Unrated.OWN_OPTIONS
    else:
        opening.rated, opening.daily_limit = True, DAILY_LIMIT


def why_live_unrated(
    kind: str, names: Iterable[str], unrated: Unrated, at_limit: PairsAtLimit, day: int, *, in_tournament: bool
) -> str | None:
    """Why a live game would not be rated if it ended now. `unrated` is what `mark` put in its opening."""
    if unrated:
        return _WORDS[unrated]
    pairs = pairs_in(kind, map(key_of, names))
    return _OVER_LIMIT if not in_tournament and at_limit.has_any(day, pairs) else None


def why_stored_unrated(opening: Opening, ending: Ending) -> str:
    """Why the recorder did not rate a game."""
    if opening.arena:
        return _WORDS[Unrated.ARENA]
    if not opening.rated:
        # Older games do not say, and had only these causes.
        return _WORDS[opening.unrated or _cause_among(opening.seats) or Unrated.OWN_OPTIONS]
    if ending.reason == "hall_fault":
        return "it ended by a fault of the hall"
    if is_halls_fault(ending):
        return "the hall lost one of its players"
    return _OVER_LIMIT if opening.daily_limit else _WORDS[Unrated.ONE_PLAYER]


def day_of(seconds: float) -> int:
    """Days since 1970, in UTC."""
    return int(seconds // DAY_S)


def pairs_in(kind: str, name_keys: Iterable[str]) -> list[str]:
    """A key for each two players of a game. The limit is on pairs, or a changing third player would lift it."""
    return [f"{kind}\n{first}\n{second}" for first, second in combinations(sorted(name_keys), 2)]


def _cause_among(seats: Sequence[Seated]) -> Unrated | None:
    if len(seats) < 2:
        return Unrated.ONE_PLAYER
    if all(seat.registered for seat in seats):
        return None
    return HOUSE_PLAYER if any(seat.house for seat in seats) else GUEST
