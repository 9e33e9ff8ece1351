"""Keeps the logs of each entrant's latest games and latest failures, and empties the rest.

The table `arena_logs` lists only the logs that are kept, so pruning costs the same however many games there have been.
"""

from collections.abc import Iterable
from typing import Final

import sqlalchemy as sa

from gamehall_matchmaker.record.schema import arena_games, arena_logs, runs
from gamehall_matchmaker.record.statements import among, replace
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.arena.spec import KEPT_LOGS, MAX_CHECKS


def _statements() -> tuple[sa.Update, sa.Delete]:
    """They empty the logs that an entrant no longer keeps, and then take them off the list."""
    key = sa.bindparam("entrant", type_=sa.Text)
    arena = sa.bindparam("of_arena", type_=sa.BigInteger)

    def oldest_kept(count: int, *, failed: bool) -> sa.ScalarSelect[int]:
        """NULL while there are fewer."""
        logs = arena_logs.alias()
        latest = sa.select(logs.c.game).filter_by(arena=arena, name_key=key).order_by(logs.c.game.desc())
        return (latest.where(logs.c.failed) if failed else latest).offset(count - 1).limit(1).scalar_subquery()

    is_surplus = sa.and_(
        arena_logs.c.arena == arena,
        arena_logs.c.name_key == key,
        arena_logs.c.game < oldest_kept(KEPT_LOGS, failed=False),
        sa.or_(~arena_logs.c.failed, arena_logs.c.game < oldest_kept(MAX_CHECKS, failed=True)),
    )
    surplus = sa.select(arena_logs.c.game).where(is_surplus)
    emptying = runs.update().where(runs.c.name_key == key, runs.c.game.in_(surplus)).values(log=b"")
    return emptying, arena_logs.delete().where(is_surplus)


_PRUNING: Final = _statements()


def keep(connection: sa.Connection, numbers: Iterable[int]) -> None:
    """List the logs of those of these games that are an arena's, and prune their entrants' older logs."""
    rows = []
    for row in among(connection, sa.select(arena_games), arena_games.c.game, numbers):
        if (played := PlayedGame.model_validate_json(row.json)).purpose != "final":
            rows += [
                {"arena": row.arena, "name_key": key, "game": row.game, "failed": bool(played.seats[seat].failure)}
                for key, seat in played.entrants().items()
            ]
    replace(connection, arena_logs, rows)
    if entrants := {(row["arena"], row["name_key"]) for row in rows}:
        for statement in _PRUNING:
            connection.execute(statement, [{"of_arena": arena, "entrant": key} for arena, key in entrants])


def is_pruned(connection: sa.Connection, arena: int, name_key: str, played: PlayedGame) -> bool:
    listed = sa.select(arena_logs.c.game).filter_by(arena=arena, name_key=name_key, game=played.game)
    return played.purpose != "final" and connection.scalar(listed) is None
