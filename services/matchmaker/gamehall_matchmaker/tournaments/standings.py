"""A tournament's table, worked out afresh from its results, so that it follows any correction."""

from collections import Counter
from math import fsum
from operator import mul
from typing import Any, TypeAlias

from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_proto.tournament import Head, Standing

_Games: TypeAlias = tuple[list[int], list[float], list[float]]
"""An entrant's decided games in columns, which are quick to add up: opponents, its points, and theirs."""


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Equals share a rank, and cheaters share the last."""
    head = tournament.head
    rows = [
        Standing(
            entrant=index, name=entrant.label or entrant.name, cheated=entrant.cheated, withdrawn=entrant.withdrawn
        )
        for index, entrant in enumerate(head.entrants)
    ]
    games = _games_by_entrant(tournament)
    _count(tournament, rows, games)
    if head.spec.format == "cup":
        reached = _rounds_reached(tournament)
        merit: list[tuple[float, ...]] = [(reached.get(entrant.slot, 0),) for entrant in head.entrants]
    else:
        if not tournament.is_strict:
            _break_ties(tournament, rows, games)
        merit = [(row.points, *row.tie_breaks.values()) for row in rows]
    merit = [(-1,) if row.cheated else its_merit for row, its_merit in zip(rows, merit, strict=True)]
    rows = [row for row in rows if not _has_stood_down(head, row.entrant)]
    best_first = sorted((merit[row.entrant] for row in rows), reverse=True)
    for row in rows:
        row.rank = 1 + best_first.index(merit[row.entrant])
    return sorted(rows, key=lambda row: row.rank)


def _has_stood_down(head: Head, index: int) -> bool:
    """A default player has, if it stood in for a cheater that was then cleared."""
    entrant = head.entrants[index]
    return bool(entrant.house) and any(each.slot == entrant.slot and not each.cheated for each in head.entrants[:index])


def _games_by_entrant(tournament: Tournament) -> list[_Games]:
    cells: list[list[Any]] = [[] for _ in tournament.head.entrants]
    for match in tournament.matches.values():
        for bout in match.bouts:
            if (entrants := bout.entrants) and (points := bout.points):
                (first, second), (first_points, second_points) = entrants, points
                cells[first] += second, first_points, second_points
                cells[second] += first, second_points, first_points
    return [(its[0::3], its[1::3], its[2::3]) for its in cells]


def _count(tournament: Tournament, rows: list[Standing], games: list[_Games]) -> None:
    spec = tournament.head.spec
    for row, (opponents, scored, conceded) in zip(rows, games, strict=True):
        for (points, its_points), times in Counter(zip(scored, conceded, strict=True)).items():
            row.wins += times * (points > its_points)
            row.draws += times * (points == its_points > 0)
            row.losses += times * (points < its_points or not points)
        if not row.cheated:
            row.points += sum(scored)
        elif spec.format != "cup":
            for opponent, points in zip(opponents, scored, strict=True):
                if not rows[opponent].cheated:
                    rows[opponent].points += points
    if spec.format == "swiss":
        byes = [match.slots[0] for match in tournament.matches.values() if not match.bouts]
        for row in rows:
            row.points += byes.count(tournament.head.entrants[row.entrant].slot) * spec.games_per_pairing


def _break_ties(tournament: Tournament, rows: list[Standing], games: list[_Games]) -> None:
    """In a league everyone has the same opponents, so Buchholz would say nothing."""
    totals = [row.points for row in rows]
    for row, (opponents, scored, _) in zip(rows, games, strict=True):
        strengths = [totals[opponent] for opponent in opponents]
        first = {"buchholz": fsum(strengths)} if tournament.head.spec.format == "swiss" else {}
        row.tie_breaks = {**first, "sonneborn_berger": fsum(map(mul, scored, strengths)), "wins": row.wins}


def _rounds_reached(tournament: Tournament) -> dict[int, int]:
    reached: dict[int, int] = {}
    for _, match in sorted(tournament.matches.items()):
        slots = [slot for slot in match.slots if slot is not None]
        # While an earlier tie is being played again, this one says nothing.
        if any(reached.get(slot, 1) < match.round for slot in slots):
            continue
        reached |= dict.fromkeys(slots, match.round)
        if match.is_decided:
            reached[tournament.winner_of(match)] = match.round + 1
    return reached
