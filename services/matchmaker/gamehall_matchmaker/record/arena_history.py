"""The queries about arenas that the record answers: files, an entrant's games, and its programs' runs."""

from base64 import b64encode
from functools import partial
from itertools import product
from typing import get_args

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_matchmaker.record import arena_logs, arena_pages
from gamehall_matchmaker.record.schema import arena_files, arena_games, arena_seats, runs
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.arena.spec import Purpose
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.queries.arenas import GetOwnRun, ListArenaGames, ReadArenaFile


class ArenaHistory(Source):
    def handlers(self) -> Handlers:
        return {ReadArenaFile: self.file, ListArenaGames: self.games, GetOwnRun: self.run}

    def organisers_handlers(self) -> Handlers:
        """Those that answer in place of the others if the asker gave the admin token."""
        return {GetOwnRun: partial(self.run, is_organiser=True)}

    def file(self, request: ReadArenaFile) -> Json:
        part = request.part
        parts = sa.select(arena_files.c.part).filter_by(arena=request.arena, version=request.version, kind=request.kind)
        with self._reading() as connection:
            data = connection.scalar(parts.filter_by(part=part).with_only_columns(arena_files.c.data))
            more = connection.scalar(parts.filter_by(part=part + 1))
        if data is None:
            what = f"that version's {request.kind.replace('_', ' ')}"
            raise HallError("not_found", f"{what} has no part {part}" if part else f"{what} is not kept")
        return {"data": b64encode(data).decode(), "more": more}

    def games(self, request: ListArenaGames) -> Json:
        """The latest games that match. `more` is the cursor of the next page."""
        key, limit, seats = key_of(check_name(request.name)), request.limit, arena_seats.c
        latest = sa.select(seats.game).filter_by(arena=request.arena, name_key=key).order_by(seats.game.desc())
        if request.version:
            latest = latest.filter_by(version=request.version)
        if request.cursor:
            latest = latest.where(seats.game < request.cursor)
        purposes = [request.purpose] if request.purpose else get_args(Purpose)
        numbers: list[int] = []
        with self._reading() as connection:
            arena_pages.kind_of(connection, request.arena, request.name)
            for purpose, failed in product(purposes, [True] if request.failed else [True, False]):
                numbers += connection.scalars(latest.filter_by(purpose=purpose, failed=failed).limit(limit + 1))
            numbers.sort(reverse=True)
            page = sa.select(arena_games.c.json).where(arena_games.c.game.in_(numbers[:limit]))
            games = [from_json(json) for json in connection.scalars(page.order_by(arena_games.c.game.desc()))]
        return {"games": games, "more": numbers[limit - 1] if len(numbers) > limit else None}

    def run(self, request: GetOwnRun, *, is_organiser: bool = False) -> Json:
        """Whoever has a name's token is only that name's entrant if the entrant is a person, and not a fixed mark."""
        arena, name, key = request.arena, request.name, key_of(check_name(request.name))
        with self._reading() as connection:
            if arena_pages.kind_of(connection, arena, name) != "person" and not is_organiser:
                raise HallError("forbidden", f"{name} is a fixed mark of arena {arena}, and belongs to the organiser")
            json = connection.scalar(sa.select(arena_games.c.json).filter_by(arena=arena, game=request.game))
            played = PlayedGame.model_validate_json(json) if json else None
            if played is None or (seat := played.entrants().get(key)) is None:
                raise HallError("not_found", f"{name} has no game {request.game} in arena {arena}")
            row = connection.execute(sa.select(runs).filter_by(game=played.game, name_key=key)).first()
            return {
                "game": from_json(json),
                "seat": seat,
                "run": from_json(row.json) | {"log": row.log.decode()} if row else None,
                "log_is_pruned": bool(row) and arena_logs.is_pruned(connection, arena, key, played),
            }
