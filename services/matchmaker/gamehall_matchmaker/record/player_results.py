"""What a player's games came to: in all, and against each opponent.

Results are only in the games' journals. So one answer counts a bounded stretch of games, and leads to the next.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, Final, Literal, NamedTuple

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.record import match_pages
from gamehall_matchmaker.record.confirmation import UNCONFIRMED
from gamehall_matchmaker.record.schema import games, rulings
from gamehall_matchmaker.record.statements import among
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.endings import is_halls_fault
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.places import places_of
from gamehall_proto.record_pb2 import Ruling

MAX_GAMES: Final = 2000
MAX_BYTES: Final = 16 << 20
MAX_ROWS: Final = 500
"""A stretch ends with the game that takes it to any of these: in games, their journals, or rows of opponents."""

Outcome = Literal["won", "drawn", "lost"]
_OUTCOMES: Final[tuple[Outcome, ...]] = ("won", "drawn", "lost")


class Played(NamedTuple):
    """One game, from one player's side."""

    position: int
    opening: Opening
    result: Ending | Ruling | None
    """As it counts. `None` if it does not."""
    name_key: str

    def seats(self) -> dict[str, int]:
        """By the key of each name. A house player may have several seats, and then this is its best placed."""
        seats = range(len(self.opening.seats))
        places = places_of(self.result, len(seats)) if self.result else [1] * len(seats)
        best_first: dict[str, int] = {}
        for seat in sorted(seats, key=places.__getitem__):
            best_first.setdefault(key_of(self.opening.seats[seat].name), seat)
        return best_first

    def outcomes(self) -> tuple[Outcome | None, dict[int, Outcome]]:
        """The game's, and that against each opponent's seat. A game against only oneself has none."""
        others = self.seats()
        own, size = others.pop(self.name_key), len(self.opening.seats)
        if self.result is None or (size > 1 and not others):
            return None, {}
        places, winners = places_of(self.result, size), self.result.winners
        against: dict[int, Outcome] = {
            seat: "won" if places[own] < places[seat] else "lost" if places[own] > places[seat] else "drawn"
            for seat in others.values()
        }
        return "won" if own in winners else "lost" if winners or places[own] > 1 else "drawn", against


def played(connection: sa.Connection, rows: Sequence[sa.Row[Any]], name_key: str) -> Iterator[Played]:
    """The rows have a game's `position`, `result`, `reason` and `ruling`. A match's games come with no others."""
    results = [Result.FromString(row.result) for row in rows]
    openings = [Opening.FromString(result.entries[0]) for result in results]
    in_vain = match_pages.played_in_vain(connection, [each for each in openings if each.HasField("match")])
    for row, opening, result in zip(rows, openings, results, strict=True):
        counted = None if opening.game in in_vain else _as_it_counts(row, Ending.FromString(result.ending))
        yield Played(row.position, opening, counted, name_key)


def add_up(connection: sa.Connection, latest_first: sa.Select[int], name_key: str) -> dict[str, Json]:
    """`latest_first` selects the positions of the player's games."""
    positions = connection.scalars(latest_first.limit(MAX_GAMES + 1)).all()
    totals: dict[str, Counter[Outcome]] = defaultdict(Counter)
    opponents: dict[tuple[str, str], Counter[Outcome]] = defaultdict(Counter)
    names: dict[str, str] = {}
    read = as_guest = last = 0
    for game in played(connection, _journals(connection, positions[:MAX_GAMES]), name_key):
        read, last, opening = read + 1, game.position, game.opening
        outcome, against = game.outcomes()
        if outcome:
            totals[opening.kind][outcome] += 1
            as_guest += _is_guest(opening, name_key)
        for seat, each in against.items():
            names.setdefault(key := key_of(name := opening.seats[seat].name), name)
            opponents[key, opening.kind][each] += 1
        if len(opponents) >= MAX_ROWS:
            break
    return {
        "games": read,
        "as_guest": as_guest,
        "totals": [{"kind": kind, **_shown(counts)} for kind, counts in totals.items()],
        "opponents": [
            {"key": key, "name": names[key], "kind": kind, **_shown(counts)}
            for (key, kind), counts in opponents.items()
        ],
        "more": last if read < len(positions) else None,
    }


def _journals(connection: sa.Connection, positions: Sequence[int]) -> list[sa.Row[Any]]:
    """Of as many of the first as `MAX_BYTES` allows, latest first."""
    lengths = sa.select(games.c.position, sa.func.length(games.c.result).label("size"))
    sizes = {row.position: row.size for row in among(connection, lengths, games.c.position, positions)}
    before = accumulate((sizes.get(each, 0) for each in positions), initial=0)
    wanted = [position for position, size in zip(positions, before, strict=False) if size < MAX_BYTES]
    query = sa.select(games.c.position, games.c.result, games.c.reason, rulings.c.ruling)
    query = query.outerjoin_from(games, rulings, rulings.c.game == games.c.id)
    return sorted(among(connection, query, games.c.position, wanted), key=lambda row: -row.position)


def _as_it_counts(row: sa.Row[Any], ending: Ending) -> Ending | Ruling | None:
    if row.ruling:
        ruling = Ruling.FromString(row.ruling)
        return ruling if ruling.counts else None
    return None if ending.void or is_halls_fault(ending) or row.reason == UNCONFIRMED else ending


def _is_guest(opening: Opening, name_key: str) -> bool:
    """A runner's programs have no accounts, but nobody else could have had their seats."""
    own = [seat for seat in opening.seats if key_of(seat.name) == name_key]
    return not (opening.arena or opening.HasField("match") or any(seat.registered or seat.house for seat in own))


def _shown(counts: Counter[Outcome]) -> dict[str, int]:
    return {outcome: counts[outcome] for outcome in _OUTCOMES}
