"""A player's rating after each of its rated games.

`prior_ratings` has the rating before each game, and is written again after a ruling. So the rating after a game is
the one before the next, or after the last game the present one.
"""

from datetime import UTC, datetime
from typing import Final

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.record.leaderboards import SIGMAS
from gamehall_matchmaker.record.schema import games, players, prior_ratings, ratings

MAX_POINTS: Final = 200
"""Not counting the first game's. A longer history is thinned to every so many games, counted back from the last."""


def read(connection: sa.Connection, name_key: str, kind: str) -> dict[str, Json]:
    if (present := connection.execute(ratings.select().filter_by(kind=kind, name_key=name_key)).first()) is None:
        return {"points": [], "every": 1}
    total, priors = present.games, prior_ratings.c
    every = -(-total // MAX_POINTS)
    # The table has no index of names, so each row is found by way of the player's list of games. Given a bare
    # column, SQLite would walk through everybody's rows instead.
    of_player = (
        sa.select(priors.games, priors.position, priors.mu, priors.sigma)
        .join_from(players, prior_ratings, priors.position == players.c.position + 0)
        .where(players.c.name_key == name_key, players.c.kind == kind, priors.name_key == name_key, priors.kind == kind)
        .where(sa.or_(priors.games <= 1, (total - priors.games) % every <= 1))
    )
    after = {row.games: row for row in connection.execute(of_player)} | {total: present}
    counts = {after[count - 1].position: count for count in sorted({1, *range(total, 0, -every)})}
    dated = sa.select(games.c.position, games.c.id, games.c.ended_at).order_by(games.c.position)
    points = []
    for game in connection.execute(dated.where(games.c.position.in_(counts))):
        skill = after[count := counts[game.position]]
        rating = {"rating": skill.mu - SIGMAS * skill.sigma, "mu": skill.mu, "sigma": skill.sigma}
        points.append({"games": count, "game": game.id, "ended_at": timestamp(game.ended_at), **rating})
    return {"points": points, "every": every}


def timestamp(seconds: float) -> str:
    """To the millisecond, since bots play many games in a second."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
