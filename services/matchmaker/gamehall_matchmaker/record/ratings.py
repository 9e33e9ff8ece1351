"""Each registered name's skill at each game, with its uncertainty (openskill's Plackett-Luce model)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import Final, NamedTuple

import sqlalchemy as sa
from openskill.models import PlackettLuce

from gamehall_matchmaker.record.schema import games, prior_ratings, ratings, rulings
from gamehall_matchmaker.record.statements import among, batches, insert, replace
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.places import places_by, places_of
from gamehall_proto.record_pb2 import Ruling

_MODEL: Final = PlackettLuce()
_GAMES_PER_FETCH: Final = 200


class Outcome(NamedTuple):
    position: int
    name_keys: list[str]
    """By seat."""
    places: list[int]


class _Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0


def rate(connection: sa.Connection, kind: str, outcomes: Iterable[Outcome]) -> None:
    """Count games, in order, that come after all those counted so far."""
    of_kind = sa.select(ratings).where(ratings.c.kind == kind)
    for some in batches(outcomes, _GAMES_PER_FETCH):
        rows = among(connection, of_kind, ratings.c.name_key, {key for each in some for key in each.name_keys})
        skills = {row.name_key: _Skill(row.mu, row.sigma, row.games) for row in rows}
        priors = []
        for position, name_keys, places in some:
            before = {key: skills.get(key, _Skill()) for key in name_keys}
            priors += _rows(before, kind=kind, position=position)
            skills |= _after(before, places)
        insert(connection, prior_ratings, priors)
        replace(connection, ratings, _rows(skills, kind=kind))


def rate_again(connection: sa.Connection, kind: str, position: int) -> None:
    """Count the games of a kind from that position on, as ruled. One result bears on all who meet its players later."""
    _take_back(connection, kind, position)
    rate(connection, kind, _outcomes(connection, kind, position))


def rate_afresh(connection: sa.Connection) -> None:
    """Work every rating out from the games alone."""
    for table in (ratings, prior_ratings):
        connection.execute(table.delete())
    for kind in connection.scalars(sa.select(games.c.kind).distinct()).all():
        rate(connection, kind, _outcomes(connection, kind, 0))


def _take_back(connection: sa.Connection, kind: str, position: int) -> None:
    """Give each player the rating that it had before its first game at or after the position."""
    since = prior_ratings.c.kind == kind, prior_ratings.c.position >= position
    latest_first = sa.select(prior_ratings).where(*since).order_by(prior_ratings.c.position.desc())
    with connection.execute(latest_first.execution_options(yield_per=10_000)) as rows:
        skills = {row.name_key: _Skill(row.mu, row.sigma, row.games) for row in rows}
    replace(connection, ratings, _rows(skills, kind=kind))
    connection.execute(ratings.delete().where(ratings.c.kind == kind, ratings.c.games == 0))
    connection.execute(prior_ratings.delete().where(*since))


def _outcomes(connection: sa.Connection, kind: str, position: int) -> Iterator[Outcome]:
    rated = (
        sa.select(games.c.position, games.c.result, rulings.c.ruling)
        .outerjoin_from(games, rulings, rulings.c.game == games.c.id)
        .where(games.c.kind == kind, games.c.rated)
        .order_by(games.c.position)
        .limit(_GAMES_PER_FETCH)
    )
    while rows := connection.execute(rated.where(games.c.position >= position)).all():
        for row in rows:
            result, ruling = Result.FromString(row.result), Ruling.FromString(row.ruling) if row.ruling else None
            if ruling is None or ruling.counts:
                name_keys = [key_of(seat.name) for seat in Opening.FromString(result.entries[0]).seats]
                places = places_of(ruling or Ending.FromString(result.ending), len(name_keys))
                yield Outcome(row.position, name_keys, places)
        position = rows[-1].position + 1


def _after(before: dict[str, _Skill], places: list[int]) -> dict[str, _Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before.values()]
    by_ranking = [_MODEL.rate(teams, ranks=list(ranks)) for ranks in _rankings(places)]
    after = {}
    for seat, (key, skill) in enumerate(before.items()):
        new = [rated[seat][0] for rated in by_ranking]
        after[key] = _Skill(fmean([each.mu for each in new]), fmean([each.sigma for each in new]), skill.games + 1)
    return after


def _rankings(places: list[int]) -> list[Sequence[int]]:
    """Those whose ratings are averaged: the places, or with a tie among three or more of them, each way to break it.

    The model divides a shared place's gain among its seats, so a lone third could gain more than two who share the
    first. That cannot happen with only winners and losers.
    """
    if len(set(places)) in (1, 2, len(places)):
        return [places]
    places = places_by([-place for place in places])  # Such as 1, 2, 2, 3 leaves a tie no room.
    spans = [range(place, place + places.count(place)) for place in places]
    return [ranks for ranks in product(*spans) if len(set(ranks)) == len(ranks)]


def _rows(skills: dict[str, _Skill], **shared: object) -> list[dict[str, object]]:
    return [{"name_key": key, "mu": mu, "sigma": sigma, "games": n, **shared} for key, (mu, sigma, n) in skills.items()]
