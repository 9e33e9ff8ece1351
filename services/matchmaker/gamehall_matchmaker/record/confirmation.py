"""An arena's game has no result until its runner has confirmed it, because the runner may be what failed.

The game and its confirmation are stored in either order.
"""

from collections.abc import Iterable, Sequence
from typing import Final

import sqlalchemy as sa

from gamehall_matchmaker.record.schema import arena_games, arena_players, games, players
from gamehall_matchmaker.record.statements import among
from gamehall_proto import journal
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of

UNCONFIRMED: Final = "unconfirmed"
"""The reason for which such a game is listed meanwhile."""


def needs_confirmation(opening: Opening, ending: Ending) -> bool:
    """If a final's game was void, its organiser must be able to see why."""
    return bool(opening.arena) and not (opening.tournament and ending.void and not forfeits_of(ending))


def confirmed_among(connection: sa.Connection, numbers: Iterable[int]) -> set[int]:
    return {row.game for row in among(connection, sa.select(arena_games.c.game), arena_games.c.game, numbers)}


def reason_of(ending: Ending) -> str:
    return ending.reason.replace("\0", "")  # PostgreSQL would refuse it.


def confirm(connection: sa.Connection, numbers: Iterable[int]) -> None:
    """List those of these games that are stored already under their true reasons."""
    stored = sa.select(games.c.position, games.c.arena, games.c.reason, games.c.result)
    for row in list(among(connection, stored, games.c.id, numbers)):
        if row.reason == UNCONFIRMED:
            result = Result.FromString(row.result)
            keys = [key_of(seat.name) for seat in Opening.FromString(result.entries[0]).seats]
            of_players = arena_players.update().filter_by(arena=row.arena) if row.arena else players.update()
            for update in (games.update(), of_players.where(of_players.table.c.name_key.in_(keys))):
                reason = reason_of(Ending.FromString(result.ending))
                connection.execute(update.filter_by(position=row.position).values(reason=reason))


def before_any_forfeit(entries: Sequence[bytes], ending: Ending) -> Sequence[bytes]:
    """A seat is put out by its leaving, by its time-out, or else by its last entry."""
    forfeited, last_entries, cut = {each.seat for each in forfeits_of(ending)}, {}, len(entries)
    for index, entry in enumerate(entries[1:], 1):
        what, seat, *_ = journal.HEADER.unpack_from(entry)
        if what in (journal.LEAVE, journal.WAITED):
            cut = min(cut, index)
        if seat in forfeited and what not in (journal.TICK, journal.SNAPSHOT):
            last_entries[seat] = index
    return entries[: min([cut, *last_entries.values()])]
