"""Keeps the logs of each entrant's latest games and of its checks, and empties the rest.

The checks are its latest failures in games that were played, and so can be rerun.
The table `arena_logs` lists only the logs that are kept, so pruning costs the same however many games there have been.
"""

from collections.abc import Iterable
from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record.schema import arena_games, arena_logs, runs
from gamehall_matchmaker.record.statements import MAX_VALUES, among, batches, insert, replace
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.arena.spec import KEPT_LOGS, MAX_CHECKS

_KEPT: Final = (
    sa.select(arena_logs.c.game, arena_logs.c.failed)
    .filter_by(arena=sa.bindparam("arena"), name_key=sa.bindparam("name_key"))
    .order_by(arena_logs.c.game.desc())
)


def keep(connection: sa.Connection, numbers: Iterable[int]) -> None:
    """List the logs of those of these games that are an arena's, and prune their entrants' older logs."""
    rows: list[dict[str, Any]] = []
    for row in among(connection, sa.select(arena_games), arena_games.c.game, numbers):
        if (played := PlayedGame.model_validate_json(row.json)).purpose != "final":
            rows += [
                {"arena": row.arena, "name_key": key, "game": row.game}
                | {"failed": played.has_replay and bool(played.seats[seat].failure)}
                for key, seat in played.entrants().items()
            ]
    replace(connection, arena_logs, rows)
    for arena, key in {(row["arena"], row["name_key"]) for row in rows}:
        kept = connection.execute(_KEPT, {"arena": arena, "name_key": key}).all()
        failures = [log.game for log in kept if log.failed][:MAX_CHECKS]
        for surplus in batches((log.game for log in kept[KEPT_LOGS:] if log.game not in failures), MAX_VALUES):
            _prune(connection, arena, key, surplus)


def _prune(connection: sa.Connection, arena: int, name_key: str, games: list[int]) -> None:
    """The rows are stored anew, because SQLite gives no space back when a row shrinks where it is."""
    theirs = runs.c.name_key == name_key, runs.c.game.in_(games)
    reports = connection.execute(sa.select(runs.c.game, runs.c.json).where(*theirs)).all()
    connection.execute(runs.delete().where(*theirs))
    insert(connection, runs, [{"game": game, "name_key": name_key, "json": json, "log": b""} for game, json in reports])
    connection.execute(
        arena_logs.delete().filter_by(arena=arena, name_key=name_key).where(arena_logs.c.game.in_(games))
    )


def is_pruned(connection: sa.Connection, arena: int, name_key: str, played: PlayedGame) -> bool:
    listed = sa.select(arena_logs.c.game).filter_by(arena=arena, name_key=name_key, game=played.game)
    return played.purpose != "final" and connection.scalar(listed) is None
