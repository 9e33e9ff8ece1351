"""The ratings as they are shown, with each player's rank in its game."""

from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record.schema import accounts, ratings

SIGMAS: Final = 3
"""Players are ranked by a skill that they almost surely have: this many deviations below the estimate."""


def ranked(*, kind: str = "", name_key: str | None = None, search: str = "", top: int | None = None) -> sa.Select[Any]:
    """By game, and the best first. Those that the filters leave keep their ranks among all.

    `search` is a part of a name's key. Equal ratings have one `rank`, but each row of a game has its own `position`.
    """
    rating = (ratings.c.mu - SIGMAS * ratings.c.sigma).label("rating")
    in_order = rating.desc(), ratings.c.name_key
    everybody = (
        sa.select(
            ratings.c.name_key,
            ratings.c.kind,
            sa.func.rank().over(partition_by=ratings.c.kind, order_by=rating.desc()).label("rank"),
            sa.func.coalesce(accounts.c.name, ratings.c.name_key).label("name"),
            rating,
            ratings.c.mu,
            ratings.c.sigma,
            ratings.c.games,
            sa.func.row_number().over(partition_by=ratings.c.kind, order_by=in_order).label("position"),
            sa.func.count().over(partition_by=ratings.c.kind).label("total"),
        )
        .outerjoin_from(ratings, accounts, accounts.c.name_key == ratings.c.name_key)
        .where(accounts.c.token_hash.is_distinct_from(""))  # A removed player has no rank.
    )
    if kind:
        everybody = everybody.where(ratings.c.kind == kind)
    elif name_key is not None:
        own = ratings.alias()
        everybody = everybody.where(ratings.c.kind.in_(sa.select(own.c.kind).where(own.c.name_key == name_key)))
    key, *shown = rows = everybody.subquery().c
    query = sa.select(*shown).order_by(rows.kind, rows.position)
    if name_key is not None:
        query = query.where(key == name_key)
    if search:
        query = query.where(key.contains(search, autoescape=True))
    return query.where(rows.position <= top) if top else query
