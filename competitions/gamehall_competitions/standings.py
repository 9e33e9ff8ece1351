"""A tournament's standings, worked out afresh from its results, so that it follows any correction."""

from collections import Counter
from collections.abc import Callable
from math import fsum
from operator import mul
from typing import Any, Final, NamedTuple

from gamehall_competitions.tournament import Tournament
from gamehall_proto.tournament import Head, Standing, TieBreak

_TIE_BREAKS: Final[dict[TieBreak, Callable[[Standing, list[float], list[float]], float]]] = {
    "buchholz": lambda row, scored, strengths: fsum(strengths),
    "sonneborn_berger": lambda row, scored, strengths: fsum(map(mul, scored, strengths)),
    "wins": lambda row, scored, strengths: row.wins,
}
"""Each takes an entrant's row, what it scored in each game, and the total of its opponent in each."""


class _Games(NamedTuple):
    """An entrant's decided games in columns, which are quick to add up."""

    opponents: list[int]
    scored: list[float]
    conceded: list[float]
    were_played: list[bool]


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Equals share a rank. Cheaters and no-shows share the last."""
    head = tournament.head
    rows = [
        Standing(
            entrant=index, name=entrant.label or entrant.name, cheated=entrant.cheated, withdrawn=entrant.withdrawn
        )
        for index, entrant in enumerate(head.entrants)
    ]
    games = _games_by_entrant(tournament)
    for row, its_games in zip(rows, games, strict=True):
        _count(head, row, its_games)
    _add_points(tournament, rows, games)
    if tournament.rules.breaks_ties:
        _break_ties(tournament, rows, games)
    for row, merit in zip(rows, tournament.format.merits(rows), strict=True):
        row.merit = 0 if row.cheated or row.no_show else merit
    rows = [row for row in rows if not _has_stood_down(head, row.entrant)]
    best_first = sorted(map(_sort_key, rows), reverse=True)
    for row in rows:
        row.rank = 1 + best_first.index(_sort_key(row))
    return sorted(rows, key=lambda row: row.rank)


def _sort_key(row: Standing) -> tuple[float, ...]:
    return (-1,) if row.cheated or row.no_show else (row.merit, *row.tie_breaks.values())


def _has_stood_down(head: Head, index: int) -> bool:
    """A default player has, if it stood in for a cheater that was then cleared."""
    entrant = head.entrants[index]
    return bool(entrant.house) and any(each.slot == entrant.slot and not each.cheated for each in head.entrants[:index])


def _games_by_entrant(tournament: Tournament) -> list[_Games]:
    cells: list[list[Any]] = [[] for _ in tournament.head.entrants]
    for match in tournament.matches.values():
        for bout in match.bouts:
            if (entrants := bout.entrants) and (points := bout.points):
                (first, second), (first_points, second_points), was_played = entrants, points, bout.was_played
                cells[first] += second, first_points, second_points, was_played
                cells[second] += first, second_points, first_points, was_played
    return [_Games(its[0::4], its[1::4], its[2::4], its[3::4]) for its in cells]


def _count(head: Head, row: Standing, games: _Games) -> None:
    for (points, its_points), times in Counter(zip(games.scored, games.conceded, strict=True)).items():
        row.wins += times * (points > its_points)
        row.draws += times * (points == its_points > 0)
        row.losses += times * (points < its_points or not points)
    row.played = sum(games.were_played)
    entrant = head.entrants[row.entrant]
    # One who is here, and has only had byes and absent opponents, is not to blame for that.
    is_to_blame = bool(row.losses) or entrant.withdrawn or not entrant.has_come
    row.no_show = bool(head.round) and not row.played and is_to_blame and not row.cheated


def _add_points(tournament: Tournament, rows: list[Standing], games: list[_Games]) -> None:
    head, format_ = tournament.head, tournament.format
    byes = Counter(match.slots[0] for match in tournament.matches.values() if not match.bouts and format_.scores_byes)
    for row, its_games in zip(rows, games, strict=True):
        if not row.cheated:
            its_byes = 0 if row.no_show else byes[head.entrants[row.entrant].slot]
            row.points += sum(its_games.scored) + its_byes * head.spec.games_per_pairing
        elif not format_.is_knock_out:
            for opponent, points in zip(its_games.opponents, its_games.scored, strict=True):
                if not (rows[opponent].cheated or rows[opponent].no_show):
                    rows[opponent].points += points


def _break_ties(tournament: Tournament, rows: list[Standing], games: list[_Games]) -> None:
    totals = [row.points for row in rows]
    for row, its_games in zip(rows, games, strict=True):
        strengths = [totals[opponent] for opponent in its_games.opponents]
        row.tie_breaks = {
            name: _TIE_BREAKS[name](row, its_games.scored, strengths) for name in tournament.format.tie_breaks
        }
