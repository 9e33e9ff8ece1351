"""Each registered name's skill at each game, with its uncertainty (openskill's Plackett-Luce model)."""

from collections.abc import Collection, Sequence
from typing import Final, NamedTuple

import sqlalchemy as sa
from openskill.models import PlackettLuce

from gamehall_matchmaker.record.schema import games, ratings, rulings
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.record_pb2 import Ruling

_MODEL: Final = PlackettLuce()
_GAMES_PER_FETCH: Final = 100


class _Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0


def rate(connection: sa.Connection, kind: str, results: Sequence[tuple[Sequence[str], Collection[int]]]) -> None:
    """Count games, in order. Each has its players' keys by seat, and its winners."""
    for start in range(0, len(results), _GAMES_PER_FETCH):
        some = results[start : start + _GAMES_PER_FETCH]
        theirs = ratings.c.kind == kind, ratings.c.name_key.in_({key for name_keys, _ in some for key in name_keys})
        rows = connection.execute(sa.select(ratings).where(*theirs))
        skills = {row.name_key: _Skill(row.mu, row.sigma, row.games) for row in rows}
        for name_keys, winners in some:
            _count(skills, name_keys, winners)
        connection.execute(ratings.delete().where(*theirs))
        _insert(connection, kind, skills)


def rate_afresh(connection: sa.Connection, kind: str) -> None:
    """Count every game of a kind again, as ruled. One result bears on all who have met its players since."""
    skills: dict[str, _Skill] = {}
    rated = (
        sa.select(games.c.result, rulings.c.ruling)
        .outerjoin_from(games, rulings, rulings.c.game == games.c.id)
        .where(games.c.kind == kind, games.c.rated)
        .order_by(games.c.position)
    )
    for row in connection.execute(rated.execution_options(yield_per=_GAMES_PER_FETCH)):
        result, ruling = Result.FromString(row.result), Ruling.FromString(row.ruling) if row.ruling else None
        if ruling is None or ruling.counts:
            name_keys = [key_of(seat.name) for seat in Opening.FromString(result.entries[0]).seats]
            _count(skills, name_keys, (ruling or Ending.FromString(result.ending)).winners)
    connection.execute(ratings.delete().where(ratings.c.kind == kind))
    _insert(connection, kind, skills)


def _count(skills: dict[str, _Skill], name_keys: Sequence[str], winners: Collection[int]) -> None:
    before = [skills.get(key, _Skill()) for key in name_keys]
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before]
    after = _MODEL.rate(teams, ranks=[int(seat not in winners) for seat in range(len(teams))])
    for key, old, [new] in zip(name_keys, before, after, strict=True):
        skills[key] = _Skill(new.mu, new.sigma, old.games + 1)


def _insert(connection: sa.Connection, kind: str, skills: dict[str, _Skill]) -> None:
    if rows := [{"kind": kind, "name_key": key, **skill._asdict()} for key, skill in skills.items()]:
        connection.execute(ratings.insert(), rows)
