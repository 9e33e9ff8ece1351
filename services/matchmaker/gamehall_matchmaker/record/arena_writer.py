"""Stores arenas' pages, files and games, and loads what a matchmaker needs of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_matchmaker.record import arena_logs, confirmation
from gamehall_matchmaker.record.schema import arena_files, arena_games, arena_pages, arena_results, arena_seats
from gamehall_matchmaker.record.statements import all_rows, insert, replace
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.names import key_of
from gamehall_proto.record_pb2 import ArenaFile, ArenaGame, ArenaPage, Writing

RESULTS_PART_BYTES: Final = 1900
"""An arena's last part is written again whenever it grows, so it is small. Two fit in one of SQLite's pages."""


def load_pages(connection: sa.Connection) -> list[ArenaPage]:
    return [
        ArenaPage(arena=arena, kind=kind, number=number, json=json)
        for arena, kind, number, _, json in all_rows(connection, arena_pages)
    ]


def load_results(connection: sa.Connection) -> dict[int, bytes]:
    parts = defaultdict(list)
    for arena, _, data in all_rows(connection, arena_results):
        parts[arena].append(data)
    return {arena: b"".join(each) for arena, each in parts.items()}


def store(connection: sa.Connection, writing: Writing) -> None:
    """Call this once the writing's runs are stored, since their logs may be pruned."""
    _store_pages(connection, writing.arena_pages)
    for file in writing.arena_files:
        _store_file(connection, file)
    _add_games(connection, writing.arena_games)
    numbers = {PlayedGame.model_validate_json(game.json).game for game in writing.arena_games}
    arena_logs.keep(connection, numbers | {run.game for run in writing.runs})


def _store_pages(connection: sa.Connection, pages: Sequence[ArenaPage]) -> None:
    rows = [
        {"arena": page.arena, "kind": page.kind, "number": page.number, "json": page.json}
        | {"name_key": key_of(from_json(page.json)["name"]) if page.kind == "entrant" else None}
        for page in pages
    ]
    replace(connection, arena_pages, rows)


def _store_file(connection: sa.Connection, file: ArenaFile) -> None:
    place = {"arena": file.arena, "version": file.version, "kind": file.kind}
    connection.execute(arena_files.delete().filter_by(**place))
    insert(connection, arena_files, [place | {"part": part, "data": data} for part, data in enumerate(file.parts)])


def _add_games(connection: sa.Connection, games: Sequence[ArenaGame]) -> None:
    parsed = [(game, PlayedGame.model_validate_json(game.json)) for game in games]
    numbers = [played.game for _, played in parsed]
    stored = confirmation.confirmed_among(connection, numbers)
    game_rows, seat_rows = [], []
    results: dict[int, bytearray] = defaultdict(bytearray)
    for game, played in parsed:
        if played.game in stored:
            continue
        stored.add(played.game)
        shared = {"arena": game.arena, "game": played.game}
        game_rows.append({**shared, "json": game.json})
        seat_rows += [
            {**shared, "name_key": key, "purpose": played.purpose}
            | {"failed": bool(played.seats[seat].failure), "version": played.seats[seat].version}
            for key, seat in played.entrants().items()
        ]
        if game.result:
            results[game.arena] += game.result
    insert(connection, arena_games, game_rows)
    insert(connection, arena_seats, seat_rows)
    confirmation.confirm(connection, numbers)
    for arena, packed in results.items():
        _append_results(connection, arena, bytes(packed))


def _append_results(connection: sa.Connection, arena: int, packed: bytes) -> None:
    parts = sa.select(arena_results.c.part, arena_results.c.data).filter_by(arena=arena)
    last, data = connection.execute(parts.order_by(arena_results.c.part.desc()).limit(1)).first() or (0, b"")
    data += packed
    rows = [
        {"arena": arena, "part": part, "data": data[start : start + RESULTS_PART_BYTES]}
        for part, start in enumerate(range(0, len(data), RESULTS_PART_BYTES), last)
    ]
    replace(connection, arena_results, rows)
