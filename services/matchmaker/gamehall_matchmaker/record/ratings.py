"""Each registered name's skill at each game, with its uncertainty (openskill's Plackett-Luce model)."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa
from openskill.models import PlackettLuce

from gamehall_matchmaker.record.schema import ratings


def rate(connection: sa.Connection, kind: str, name_keys: Sequence[str], winners: Collection[int]) -> None:
    """Count one game. `name_keys` is by seat."""
    model, theirs = PlackettLuce(), (ratings.c.kind == kind, ratings.c.name_key.in_(name_keys))
    known = {row.name_key: row for row in connection.execute(sa.select(ratings).where(*theirs))}
    teams = [[model.rating(row.mu, row.sigma) if (row := known.get(key)) else model.rating()] for key in name_keys]
    rated = model.rate(teams, ranks=[int(seat not in winners) for seat in range(len(teams))])
    connection.execute(ratings.delete().where(*theirs))
    rows = [
        {
            "kind": kind,
            "name_key": key,
            "mu": new.mu,
            "sigma": new.sigma,
            "games": known[key].games + 1 if key in known else 1,
        }
        for key, [new] in zip(name_keys, rated, strict=True)
    ]
    connection.execute(ratings.insert(), rows)
