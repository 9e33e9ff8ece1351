"""A tournament's standings, worked out afresh from its results, so that it follows any correction."""

from collections import Counter

import numpy as np

from gamehall_competitions.match.standings import unranked_rows
from gamehall_competitions.results import Results
from gamehall_competitions.scores import SCALE, mean_from_sums
from gamehall_competitions.tournament import Tournament
from gamehall_proto.tournament import Head, Standing, TieBreak


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Equals share a rank. Cheaters and no-shows share the last."""
    head = tournament.head
    rows = unranked_rows(head) if head.spec.match else _rows_from_results(tournament)
    for row, merit in zip(rows, tournament.format.merits(rows), strict=True):
        row.merit = 0 if row.cheated or row.no_show else merit
    rows = [row for row in rows if _is_ranked(head, row.entrant)]
    best_first = sorted(map(_sort_key, rows), reverse=True)
    for row in rows:
        row.rank = 1 + best_first.index(_sort_key(row))
    return sorted(rows, key=lambda row: row.rank)


def _rows_from_results(tournament: Tournament) -> list[Standing]:
    head = tournament.head
    rows = [
        Standing(
            entrant=index, name=entrant.label or entrant.name, cheated=entrant.cheated, withdrawn=entrant.withdrawn
        )
        for index, entrant in enumerate(head.entrants)
    ]
    results = Results(tournament)
    _count(head, rows, results)
    if head.spec.has_tables:
        _count_places(head.spec.seats, rows, results)
    _add_mean_scores(rows, results)
    _add_points(tournament, rows, results)
    if tournament.rules.breaks_ties:
        _break_ties(tournament, rows, results)
    return rows


def _sort_key(row: Standing) -> tuple[float, ...]:
    return (-1,) if row.cheated or row.no_show else (row.merit, *row.tie_breaks.values())


def _is_ranked(head: Head, index: int) -> bool:
    """A house player that fills a table is not. Nor is one that stood in for a cheater that was then cleared."""
    entrant = head.entrants[index]
    if not entrant.house:
        return True
    has_stood_down = any(each.slot == entrant.slot and not each.cheated for each in head.entrants[:index])
    return not (head.spec.has_tables or has_stood_down)


def _count(head: Head, rows: list[Standing], results: Results) -> None:
    """A win is a first place alone, and a draw is one that is shared."""
    points, best_other = results.points, results.of_others(results.points).max(axis=0)
    is_win, is_draw = points > best_other, (points == best_other) & (points > 0)
    columns = map(results.counts, (is_win, is_draw, ~(is_win | is_draw), results.has_played))
    for row, entrant, counts in zip(rows, head.entrants, zip(*columns, strict=True), strict=True):
        row.wins, row.draws, row.losses, row.played = counts
        # One who is here, and has only had byes and absent opponents, is not to blame for that.
        is_to_blame = bool(row.losses) or entrant.withdrawn or not entrant.has_come
        row.no_show = bool(head.round) and not row.played and is_to_blame and not row.cheated


def _count_places(seats: int, rows: list[Standing], results: Results) -> None:
    """Whoever got no points has the last place, even if several did."""
    points = results.points
    places = np.where(points > 0, 1 + (results.of_others(points) > points).sum(axis=0), seats)
    for row, *counts in zip(rows, *(results.counts(places == 1 + each) for each in range(seats)), strict=True):
        row.places = counts


def _add_mean_scores(rows: list[Standing], results: Results) -> None:
    scaled, counts_of_games = np.nan_to_num(results.scores) * SCALE, results.counts(~np.isnan(results.scores))
    sums = zip(results.totals(scaled), results.totals(np.abs(scaled)), strict=True)
    for row, games, (total, unsigned_total) in zip(rows, counts_of_games, sums, strict=True):
        row.mean_score = mean_from_sums(total, unsigned_total, games) if games else None


def _add_points(tournament: Tournament, rows: list[Standing], results: Results) -> None:
    head, format_ = tournament.head, tournament.format
    byes = Counter(match.slots[0] for match in tournament.matches.values() if not match.bouts and format_.scores_byes)
    has_cheated = np.array([bool(row.cheated) for row in rows], bool)[results.entrants]
    from_cheaters = results.totals(results.of_others(results.points * has_cheated).sum(axis=0))
    for row, scored, given_back in zip(rows, results.totals(results.points), from_cheaters, strict=True):
        row.points = 0.0 if row.cheated else scored
        if not (row.cheated or row.no_show):
            row.points += byes[head.entrants[row.entrant].slot] * head.spec.games_per_pairing
            row.points += 0 if format_.is_knock_out else given_back


def _break_ties(tournament: Tournament, rows: list[Standing], results: Results) -> None:
    points, others = results.points, results.of_others(results.points)
    strengths = results.of_others(np.array([row.points for row in rows], float)[results.entrants])
    shares = (points > others) + ((points == others) & (points > 0)) / 2
    columns: dict[TieBreak, list[float]] = {
        "buchholz": results.totals(strengths.sum(axis=0)),
        "sonneborn_berger": results.totals((shares * strengths).sum(axis=0)),
        "wins": [row.wins for row in rows],
        **tournament.format.own_tie_breaks(),
    }
    for row in rows:
        row.tie_breaks = {name: columns[name][row.entrant] for name in tournament.format.tie_breaks}
