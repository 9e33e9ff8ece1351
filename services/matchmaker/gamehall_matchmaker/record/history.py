"""The queries that the record answers. Each gives one bounded page of JSON, or raises `HallError`."""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Final

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.record import database, leaderboards, match_pages, program_runs
from gamehall_matchmaker.record.confirmation import UNCONFIRMED
from gamehall_matchmaker.record.event_tags import event_tags
from gamehall_matchmaker.record.schema import arena_players, games, players, rulings
from gamehall_matchmaker.record.seals import seal_on
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_matchmaker.record.statements import page_of_rows
from gamehall_matchmaker.record.stored_game import StoredGame
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.names import is_plain, key_of
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.queries.record import (
    ExportForReview,
    ExportGame,
    ListRatings,
    ListRuns,
    ListStoredGames,
    ReplayGame,
    ReviewGame,
)

_FIRST_FORMAT_WITH_ARENAS: Final = 5
_SHOWN: Final = [games.c.result, games.c.ended_at, games.c.rated, games.c.reason, rulings.c.ruling]
GAMES: Final[sa.Select[Any]] = sa.select(*_SHOWN).outerjoin_from(games, rulings, rulings.c.game == games.c.id)


class History(Source):
    def handlers(self) -> Handlers:
        return {
            ListStoredGames: self.games,
            ReplayGame: self.replay,
            ExportGame: self.export,
            ReviewGame: self.replay,
            ExportForReview: self.export,
            ListRuns: self.runs,
            ListRatings: self.ratings,
        }

    def games(self, request: ListStoredGames) -> Json:
        """The latest games that match. `more` is the cursor of the next page."""
        player, tournament, cursor, limit = request.player, request.tournament, request.cursor, request.limit
        if tournament and request.arena:
            raise HallError("bad_request", "give an arena or a tournament, but not both; a final is a tournament")
        table = (arena_players if request.arena else players) if player else games
        wanted = {"kind": checked(request.kind), "reason": checked(request.reason)}
        matching = sa.select(table.c.position).order_by(table.c.position.desc()).limit(limit + 1)
        matching = matching.where(*(table.c[column] == value for column, value in wanted.items() if value))
        if player:
            matching = matching.where(table.c.name_key == self._listed_as(player, tournament))
        if tournament:
            matching = matching.where(table.c.tournament == sa.literal(tournament, sa.BigInteger))
        if cursor:
            matching = matching.where(table.c.position < cursor)
        with self._reading() as connection:
            has_arenas = int(database.revision_of(connection) or 0) >= _FIRST_FORMAT_WITH_ARENAS
            if request.arena and not has_arenas:
                return {"games": [], "more": None}
            if has_arenas and table is not players and not tournament:
                matching = matching.where(table.c.arena == (request.arena or 0))
            if request.since:
                positions = _since(connection, matching, _seconds(request.since), limit)
            else:
                positions = connection.scalars(matching).all()
            page = GAMES.where(games.c.position.in_(positions[:limit])).order_by(games.c.position.desc())
            summaries = [stored_game(connection, row, request).summary() for row in connection.execute(page).all()]
        return {"games": summaries, "more": positions[limit - 1] if len(positions) > limit else None}

    def replay(self, request: ReplayGame) -> Json:
        stored = self._game(request)
        with self._reading() as connection:
            runs = program_runs.read(connection, stored.opening, private=False)
        return stored.replay(request.start, runs, request.seat, has_states=request.states)

    def export(self, request: ExportGame) -> Json:
        stored = self._game(request)
        with self._reading() as connection:
            tags = event_tags(connection, stored.opening)
            runs = program_runs.read(connection, stored.opening, private=False)
        return stored.export(checked(request.format).lower(), tags, runs)

    def runs(self, request: ListRuns) -> Json:
        """With the faults and the logs, which are not for everybody."""
        opening = self._game(request).opening
        with self._reading() as connection:
            return {"runs": program_runs.read(connection, opening, private=True)}

    def ratings(self, request: ListRatings) -> Json:
        """By game, and the best first. One player's keep their ranks among all."""
        name_key = self._key_of(request.player) if request.player else None
        search = key_of(checked(request.search))
        query = leaderboards.ranked(kind=checked(request.kind), name_key=name_key, search=search, top=request.top)
        with self._reading() as connection:
            rows, more = page_of_rows(connection, query, Paging(request.page))
        return {"ratings": [row._asdict() for row in rows], "more": more}

    def _game(self, request: ReplayGame | ExportGame | ListRuns) -> StoredGame:
        with self._reading() as connection:
            if (row := connection.execute(GAMES.where(games.c.id == request.game)).first()) is None:
                raise HallError("not_found", f"game {request.game} is not on record")
            return stored_game(connection, row, request)

    def _listed_as(self, player: str, tournament: int | None) -> str:
        with self._reading() as connection:
            head = match_pages.head_of(connection, tournament) if tournament else None
        key = self._key_of(player)
        return match_pages.player_key(head.id, key) if head and head.spec.match else key

    def _key_of(self, player: str) -> str:
        """In format 1, a name's invisible characters are part of its key."""
        with self._reading() as connection:
            if database.revision_of(connection) == "1":
                return unicodedata.normalize("NFKC", checked(player)).casefold()
        return key_of(checked(player))


def _since(connection: sa.Connection, matching: sa.Select[int], seconds: float, limit: int) -> Sequence[int]:
    """The matching positions of games that ended at or after that time.

    The search ends at the first such game by date. A clock that jumped may have put others before it, but they are
    costly to look for, so that is left to the last page.
    """
    dated, position = games.alias(), matching.selected_columns.position
    late = sa.select(dated.c.position).where(dated.c.ended_at >= seconds)
    if (first := connection.scalar(late.order_by(dated.c.ended_at, dated.c.position).limit(1))) is None:
        return []
    own_date = sa.select(dated.c.ended_at).where(dated.c.position == position).scalar_subquery()
    matching = matching.where(own_date >= seconds)
    positions = list(connection.scalars(matching.where(position >= first)))
    if len(positions) <= limit:
        # Given a bare column, a database would walk through all the earlier games instead of the index of dates.
        least = late.with_only_columns(sa.func.min(dated.c.position + 0)).scalar_subquery()
        positions += connection.scalars(matching.where(position >= least, position < first))
    return positions


def stored_game(connection: sa.Connection, row: sa.Row[Any], request: MatchmakerRequest) -> StoredGame:
    """As whoever may make that request may see it."""
    opening, ruling = Opening.FromString(Result.FromString(row.result).entries[0]), row.ruling
    if opening.HasField("match") and (in_vain := match_pages.ruling_on(connection, opening)):
        ruling = in_vain.SerializeToString()
    return StoredGame(
        row.result,
        datetime.fromtimestamp(row.ended_at, UTC),
        rated=row.rated,
        ruling=ruling,
        seal_on=partial(seal_on, connection),
        is_confirmed=row.reason != UNCONFIRMED,
        for_organiser=request.access == "admin",
        has_details=not isinstance(request, ReplayGame | ExportGame) or request.details,
    )


def checked(word: str | None) -> str:
    """Without the spaces around it. Raises `HallError` for a control character, which a match's keys have."""
    if word and not is_plain(word):
        raise HallError("bad_request", f"{word!a} has a control character")
    return (word or "").strip()


def _seconds(time: datetime) -> float:
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
