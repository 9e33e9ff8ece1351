"""Which games count for the ratings, and the words for why one does not.

The matchmaker marks a game as it starts. The recorder applies the daily limit, since only it sees every result.
"""

from collections.abc import Sequence
from typing import Final, Literal

from gamehall_matchmaker.listing import Sitter
from gamehall_proto.journal_pb2 import Opening, Seat, Unrated

DAILY_LIMIT: Final = 5
"""Outside tournaments, how many games of one kind two players can have rated in a day."""

Origin = Literal["queue", "challenge", "rematch", "early_start"]
"""How players met outside a tournament. Only in the queue did they not choose each other."""

_CHOSEN: Final = {"challenge": Unrated.CHALLENGE, "rematch": Unrated.REMATCH, "early_start": Unrated.EARLY_START}
_WORDS: Final[dict[int, str]] = {
    Unrated.ONE_PLAYER: "a game needs two players to be rated",
    Unrated.HOUSE_PLAYER: "games with a house player are not rated",
    Unrated.GUEST: "games with a guest are not rated",
    Unrated.OWN_OPTIONS: "games with options of the players' choice are not rated",
    Unrated.CHALLENGE: "challenges are not rated",
    Unrated.REMATCH: "rematches are not rated",
    Unrated.EARLY_START: "games at a table that a player started early are not rated",
}


def mark(opening: Opening, sitters: Sequence[Sitter], origin: Origin, *, is_usual: bool, rate_challenges: bool) -> None:
    """Note in a new game's opening whether it is rated. `is_usual` says that it has the hall's own options."""
    if cause := _cause_among(sitters):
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


def in_words(cause: int) -> str | None:
    """An `Unrated` as a clause. `None` for a game that started as a rated one."""
    return _WORDS.get(cause)


def cause_in(opening: Opening) -> int:
    """Why a stored game did not start as a rated one. Older games do not say, and had only these causes."""
    return opening.unrated or _cause_among(opening.seats) or Unrated.OWN_OPTIONS


def _cause_among(seats: Sequence[Sitter] | Sequence[Seat]) -> Unrated | None:
    if len(seats) < 2:
        return Unrated.ONE_PLAYER
    if all(seat.registered for seat in seats):
        return None
    return Unrated.HOUSE_PLAYER if any(seat.house for seat in seats) else Unrated.GUEST
