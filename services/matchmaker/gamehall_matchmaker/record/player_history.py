"""The queries behind a player's page. Each gives one bounded page of JSON, or raises `HallError`.

The record knows a player by name alone. But a match's names are its own: its games are found only by giving its
number, and then no account's are.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.record import arena_pages, leaderboards, match_pages, player_results, rating_history
from gamehall_matchmaker.record.history import GAMES, checked, stored_game
from gamehall_matchmaker.record.schema import accounts, games, pages, players
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening, Seat
from gamehall_proto.names import key_of
from gamehall_proto.queries.record import AboutPlayer, GetPlayer, GetPlayerRatings, GetPlayerResults, ListPlayerGames
from gamehall_proto.tournament import Head

MAX_EVENTS: Final = 12
"""So many of a player's latest tournaments are listed, and as many arenas and matches."""
SEARCHED_TOURNAMENTS: Final = 500
"""The matches that have an engine of some name are looked for among so many of the latest."""


class _Player(NamedTuple):
    name_key: str
    head: Head | None
    """Of the tournament whose games alone are wanted."""

    @property
    def is_engine(self) -> bool:
        return bool(self.head and self.head.spec.match)

    def listed_as(self, name_key: str) -> str:
        return match_pages.player_key(self.head.id, name_key) if self.head and self.is_engine else name_key

    def positions(self, cursor: int | None = None) -> sa.Select[int]:
        """Of its games, the latest first."""
        query = sa.select(players.c.position).where(players.c.name_key == self.listed_as(self.name_key))
        if self.head:
            query = query.where(players.c.tournament == self.head.id)
        return (query.where(players.c.position < cursor) if cursor else query).order_by(players.c.position.desc())


class PlayerHistory(Source):
    def __init__(self, url: str, data_dir: Path, *, keeps_guest_games: bool = True) -> None:
        super().__init__(url, data_dir)
        self._keeps_guest_games = keeps_guest_games

    def handlers(self) -> Handlers:
        return {
            GetPlayer: self.player,
            ListPlayerGames: self.games,
            GetPlayerResults: self.results,
            GetPlayerRatings: self.ratings,
        }

    def player(self, request: GetPlayer) -> Json:
        with self._about(request) as (connection, player):
            key, head = player
            by_kind, by_tournament, span = _count_games(connection, player)
            name, status = _identity(connection, player, span[-1] if span else None)
            has_account = status in ("registered", "removed")
            dates = [connection.scalar(sa.select(games.c.ended_at).filter_by(position=each)) for each in span]
            is_rated = status == "registered" and not head
            rated = connection.execute(leaderboards.ranked(name_key=key)).all() if is_rated else []
            return {
                "name": name or request.name,
                "status": status,
                "tournament": _event(head) if head else None,
                "kinds": [{"kind": kind, "games": count} for kind, count in by_kind.most_common()],
                "first_played": rating_history.timestamp(min(dates)) if dates else None,
                "last_played": rating_history.timestamp(max(dates)) if dates else None,
                "ratings": [row._asdict() for row in rated],
                "tournaments": [] if head else _events(connection, sorted(by_tournament, reverse=True)),
                "matches": [] if head or has_account else _events(connection, _matches_with(connection, key)),
                "arenas": [] if head else arena_pages.entered_by(connection, key, has_account, MAX_EVENTS),
                "pruned": not (head or has_account) and (not self._keeps_guest_games or _has_pruned(connection)),
            }

    def games(self, request: ListPlayerGames) -> Json:
        """`more` is the cursor of the next page."""
        with self._about(request) as (connection, player):
            matching, limit = player.positions(request.cursor), request.limit
            if request.kind:
                matching = matching.where(players.c.kind == checked(request.kind))
            if request.opponent:
                other = players.alias()
                theirs = other.c.name_key == player.listed_as(key_of(checked(request.opponent)))
                matching = matching.where(sa.exists().where(theirs, other.c.position == players.c.position))
            positions = connection.scalars(matching.limit(limit + 1)).all()
            page = GAMES.add_columns(games.c.position).where(games.c.position.in_(positions[:limit]))
            rows = connection.execute(page.order_by(games.c.position.desc())).all()
            shown = [
                stored_game(connection, row, request).summary()
                | {"seat": game.seats()[player.name_key], "outcome": game.outcomes()[0]}
                for row, game in zip(rows, player_results.played(connection, rows, player.name_key), strict=True)
            ]
        return {"games": shown, "more": positions[limit - 1] if len(positions) > limit else None}

    def results(self, request: GetPlayerResults) -> Json:
        with self._about(request) as (connection, player):
            return player_results.add_up(connection, player.positions(request.cursor), player.name_key)

    def ratings(self, request: GetPlayerRatings) -> Json:
        key = key_of(checked(request.name))
        with self._reading(as_of_now=True) as connection:
            if connection.scalar(sa.select(accounts.c.token_hash).filter_by(name_key=key)) == "":
                return {"points": [], "every": 1}  # A removed player has no rating.
            return rating_history.read(connection, key, checked(request.kind))

    @contextmanager
    def _about(self, request: AboutPlayer) -> Iterator[tuple[sa.Connection, _Player]]:
        key, number = key_of(checked(request.name)), request.tournament
        with self._reading(as_of_now=True) as connection:
            head = match_pages.head_of(connection, number) if number else None
            if number and head is None:
                raise HallError("not_found", f"there is no tournament {number}")
            yield connection, _Player(key, head)


def _count_games(connection: sa.Connection, player: _Player) -> tuple[Counter[str], set[int], list[int]]:
    """How many it has of each kind, their tournaments, and if it has any, the positions of the first and the last."""
    position, groups = players.c.position, (players.c.kind, players.c.tournament)
    figures = sa.func.count().label("games"), sa.func.min(position).label("first"), sa.func.max(position).label("last")
    rows = connection.execute(player.positions().order_by(None).with_only_columns(*groups, *figures).group_by(*groups))
    by_kind: Counter[str] = Counter()
    tournaments, ends = set(), []
    for row in rows:
        by_kind[row.kind] += row.games
        tournaments.add(row.tournament)
        ends += [row.first, row.last]
    return by_kind, tournaments - {None}, [min(ends), max(ends)] if ends else []


def _identity(connection: sa.Connection, player: _Player, latest: int | None) -> tuple[str | None, str]:
    """The name as it is written, and what it stands for."""
    key, head = player
    entrant = next((each for each in head.entrants if key_of(each.name) == key), None) if head else None
    if player.is_engine:
        return (entrant.name, "engine") if entrant else (None, "unknown")
    if account := connection.execute(accounts.select().filter_by(name_key=key)).first():
        return account.name, "registered" if account.token_hash else "removed"
    if latest:
        opening, seat = _seat_in(connection, latest, key)
        return seat.name, "house" if seat.house else "mark" if opening.arena else "guest"
    if mark := arena_pages.latest_mark(connection, key):
        return mark["name"], "house" if mark["kind"] == "house" else "mark"
    return (entrant.name, "house" if entrant.house else "guest") if entrant else (None, "unknown")


def _seat_in(connection: sa.Connection, position: int, name_key: str) -> tuple[Opening, Seat]:
    result = Result.FromString(connection.execute(sa.select(games.c.result).filter_by(position=position)).scalar_one())
    opening = Opening.FromString(result.entries[0])
    return opening, next(seat for seat in opening.seats if key_of(seat.name) == name_key)


def _matches_with(connection: sa.Connection, name_key: str) -> list[int]:
    """The latest first."""
    last = connection.scalar(sa.func.max(pages.c.tournament)) or 0
    keys = [match_pages.player_key(each, name_key) for each in range(last, max(0, last - SEARCHED_TOURNAMENTS), -1)]
    listed = sa.select(players.c.tournament).where(players.c.name_key.in_(keys)).distinct()
    return sorted(connection.scalars(listed), reverse=True)


def _events(connection: sa.Connection, numbers: list[int]) -> list[Json]:
    heads = (match_pages.head_of(connection, number) for number in numbers[:MAX_EVENTS])
    return [_event(head) for head in heads if head]


def _event(head: Head) -> Json:
    spec = head.spec
    shown = {"id": head.id, "title": spec.title, "game": spec.game, "format": spec.format, "status": head.status}
    return shown | {"match": bool(spec.match)}


def _has_pruned(connection: sa.Connection) -> bool:
    """The oldest of the guests' games go first, and leave gaps before those that stay."""
    oldest = connection.scalar(sa.select(sa.func.min(games.c.position)).where(games.c.kept == sa.false()))
    if oldest is None:
        return False
    kept = sa.select(sa.func.count()).where(games.c.kept == sa.true(), games.c.position < oldest)
    return bool(connection.execute(kept).scalar_one() < oldest - 1)
