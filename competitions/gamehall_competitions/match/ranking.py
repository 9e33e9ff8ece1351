"""Ranks the players of a league or a gauntlet by a Bradley-Terry fit to their meetings.

The ladder's fit is for thousands of versions, and draws its errors from how opponents disagree. Here there are few
players, and each meeting's pentanomial gives its variance.
"""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from gamehall_competitions.match.elo import Z_95, Estimate, finite_lead, mean_and_deviation
from gamehall_proto.match.tally import Meeting, Rank, Tally

_ELO: Final = 400 / math.log(10)
"""In one unit of strength, which gives odds of e to 1."""
_MAX_STEPS: Final = 100


class _Result(NamedTuple):
    one: int
    other: int
    pairs: int
    share: float
    """Of the points, for `one`."""
    variance: float
    """Of one pair's share."""


def ranking_of(tally: Tally, players: int) -> list[Rank]:
    """Best first. The ratings have a mean of 0, and there are none until every meeting has a pair."""
    games, points = [0] * players, [0.0] * players
    for meeting in tally.meetings:
        for player, wins in zip(meeting.players, (meeting.wins, meeting.losses), strict=True):
            games[player] += meeting.games
            points[player] += wins + meeting.draws / 2
    ratings = [Estimate()] * players
    if all(games) and all(meeting.pairs for meeting in tally.meetings):
        ratings = _ratings([_result_of(meeting) for meeting in tally.meetings], players)
    ranks = [
        Rank(player=player, games=games[player], points=points[player], elo=elo, elo_error=error)
        for player, (elo, error) in enumerate(ratings)
    ]
    return sorted(ranks, key=lambda rank: (-round(rank.elo or 0, 3), -rank.points))


def _result_of(meeting: Meeting) -> _Result:
    """Pairs that all scored alike show no variance, so they are given that of two games without draws."""
    pentanomial = meeting.evidence
    share, variance = 0.5 + finite_lead(pentanomial), mean_and_deviation(pentanomial)[1] ** 2
    return _Result(*meeting.players, sum(pentanomial), share, variance or share * (1 - share) / 2)


def _ratings(results: Sequence[_Result], players: int) -> list[Estimate]:
    strengths = [0.0] * players
    for _ in range(_MAX_STEPS):
        surplus, information = _slope_at(strengths, results)
        steps = [row[0] for row in _solve(information, [[each] for each in surplus])]
        spread = max(abs(steps[each.one] - steps[each.other]) for each in results)
        if spread < 1e-6:
            break
        # Newton's step, shortened so that it is sure to improve a logistic fit.
        length = math.log1p(spread) / spread
        strengths = [strength + length * step for strength, step in zip(strengths, steps, strict=True)]
    identity = [[float(row == column) for column in range(players)] for row in range(players)]
    variances = [
        sum(each.pairs * each.variance * (row[each.one] - row[each.other]) ** 2 for each in results)
        for row in _solve(information, identity)
    ]
    return [
        Estimate(_ELO * strength, _ELO * Z_95 * math.sqrt(variance))
        for strength, variance in zip(strengths, variances, strict=True)
    ]


def _slope_at(strengths: Sequence[float], results: Sequence[_Result]) -> tuple[list[float], list[list[float]]]:
    """The gradient, and the information plus 1 in every cell, which holds the mean strength at 0."""
    surplus, information = [0.0] * len(strengths), [[1.0] * len(strengths) for _ in strengths]
    for one, other, pairs, share, _ in results:
        chance = (1 + math.tanh((strengths[one] - strengths[other]) / 2)) / 2
        for player, opponent, sign in (one, other, 1), (other, one, -1):
            surplus[player] += sign * pairs * (share - chance)
            information[player][player] += pairs * chance * (1 - chance)
            information[player][opponent] -= pairs * chance * (1 - chance)
    return surplus, information


def _solve(matrix: list[list[float]], right: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need be swapped."""
    rows = [left + rest for left, rest in zip(matrix, right, strict=True)]
    for done in range(len(rows)):
        pivot = [cell / rows[done][0] for cell in rows[done][1:]]
        rows = [[cell - row[0] * unit for cell, unit in zip(row[1:], pivot, strict=True)] for row in rows]
        rows[done] = pivot
    return rows
