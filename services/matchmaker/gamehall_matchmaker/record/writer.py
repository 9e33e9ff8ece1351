"""Loads what a matchmaker starts from, and stores its batches."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from gamehall_matchmaker.record import schema
from gamehall_matchmaker.record.ratings import rate, rate_afresh
from gamehall_matchmaker.record.schema import games, players, rulings
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.record_pb2 import Account, Memory, Page, Writing
from gamehall_proto.tournament import Match

_GUESTS = games.c.kept == sa.false()


class Writer:
    def __init__(self, engine: sa.Engine, max_guest_games: int) -> None:
        self._engine = engine
        self._max_guest_games = max_guest_games
        self._guest_games: int | None = None

    def load(self) -> Memory:
        with self._engine.begin() as connection:
            accounts = connection.execute(sa.select(schema.accounts.c.name, schema.accounts.c.token_hash)).mappings()
            pages = [Page(**row) for row in connection.execute(sa.select(schema.pages)).mappings()]
            return Memory(
                accounts=[Account(**row) for row in accounts],
                pages=pages,
                endings={
                    game: Result.FromString(data).ending
                    for game in _being_played(pages)
                    if (data := connection.scalar(sa.select(games.c.result).where(games.c.id == game)))
                },
                last_game=max(
                    connection.scalar(sa.select(sa.func.max(each))) or 0 for each in (games.c.id, rulings.c.game)
                ),
            )

    def write(self, writing: Writing, now: float) -> None:
        accounts = [{"name_key": key_of(a.name), "name": a.name, "token_hash": a.token_hash} for a in writing.accounts]
        pages = [
            {"tournament": p.tournament, "round": p.round, "board": p.board, "json": p.json} for p in writing.pages
        ]
        guest_games, self._guest_games = self._guest_games, None
        with self._engine.begin() as connection:
            if guest_games is None:
                guest_games = connection.scalar(sa.select(sa.func.count()).where(_GUESTS)) or 0
            _replace(connection, schema.accounts, list({row["name_key"]: row for row in accounts}.values()))
            _replace(connection, schema.pages, pages)
            _replace(connection, rulings, [{"game": r.game, "ruling": r.SerializeToString()} for r in writing.rulings])
            results = {result.game: (result, data) for data in writing.results if (result := Result.FromString(data))}
            touched = [*results, *(ruling.game for ruling in writing.rulings)]
            guest_games += _add_games(connection, results, now)
            _follow_rulings(connection, touched)
            if guest_games > self._max_guest_games:
                _prune(connection, guest_games - self._max_guest_games)
        self._guest_games = min(guest_games, self._max_guest_games)


def _being_played(pages: list[Page]) -> list[int]:
    matches = (Match.model_validate_json(page.json) for page in pages if page.round)
    return [bout.game for match in matches for bout in match.bouts if bout.game and not bout.points]


def _replace(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
        values = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
        connection.execute(insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values), rows)


def _add_games(connection: sa.Connection, results: dict[int, tuple[Result, bytes]], now: float) -> int:
    """Store those that are new, and return how many of them are guests' games."""
    new = dict(results)
    for game in connection.scalars(sa.select(games.c.id).where(games.c.id.in_(new))).all() if new else ():
        del new[game]
    latest = sa.select(games.c.position, games.c.ended_at).order_by(games.c.position.desc()).limit(1)
    last_position, last_ended_at = connection.execute(latest).first() or (0, now)
    ended_at = max(now, last_ended_at)
    game_rows, player_rows = [], []
    to_rate: dict[str, list[tuple[list[str], list[int]]]] = {}
    for position, (game, (result, data)) in enumerate(new.items(), last_position + 1):
        opening, ending = Opening.FromString(result.entries[0]), Ending.FromString(result.ending)
        name_keys = list(dict.fromkeys(key_of(seat.name) for seat in opening.seats))
        rated = opening.rated and ending.reason != "hall_fault" and len(name_keys) == len(opening.seats) > 1
        shared = {
            "position": position,
            "kind": opening.kind,
            "reason": ending.reason.replace("\0", ""),  # PostgreSQL would refuse the whole batch
            "tournament": opening.tournament or None,
        }
        kept = rated or bool(opening.tournament)
        game_rows.append({**shared, "id": game, "ended_at": ended_at, "rated": rated, "kept": kept, "result": data})
        player_rows += [{**shared, "name_key": key} for key in name_keys]
        if rated:
            to_rate.setdefault(opening.kind, []).append((name_keys, ending.winners[:]))
    for kind, outcomes in to_rate.items():
        rate(connection, kind, outcomes)
    if game_rows:
        _insert(connection, games, game_rows)
        _insert(connection, players, player_rows)
    return sum(not row["kept"] for row in game_rows)


def _insert(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    """The rows go straight to the driver: converting each value would cost as much as storing it."""
    connection.exec_driver_sql(str(table.insert().compile(connection)), rows)


def _follow_rulings(connection: sa.Connection, touched: list[int]) -> None:
    """A game and its ruling come in either order, and the ratings follow when both are there."""
    if ruled := set(connection.scalars(sa.select(rulings.c.game))).intersection(touched):
        kinds = sa.select(games.c.kind).where(games.c.id.in_(ruled), games.c.rated).distinct()
        for kind in connection.scalars(kinds).all():
            rate_afresh(connection, kind)


def _prune(connection: sa.Connection, count: int) -> None:
    oldest = sa.select(games.c.position).where(_GUESTS).order_by(games.c.position).limit(count)
    for table in (players, games):
        connection.execute(table.delete().where(table.c.position.in_(oldest)))
