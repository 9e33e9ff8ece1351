"""A tournament in the terminal: its progress, its standings and its results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from rich.console import Group, RenderableType
from rich.table import Table

from gamehall_clients.match.summary import summary_text
from gamehall_clients.organiser import pairings
from gamehall_clients.organiser.cells import as_number, as_text, in_full, table_of
from gamehall_clients.organiser.tables import intervention
from gamehall_proto.match.tally import Tally
from gamehall_proto.match.terms import MatchTerms
from gamehall_proto.tournament import Report

_ORDINALS: Final = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_TIE_BREAKS: Final = {"buchholz": "Buchholz", "sonneborn_berger": "S-B", "last_table": "Last table"}
_GAP: Final = 2
_RANK_WIDTH: Final = len("Rank") + _GAP

_Column = tuple[str, list[str]]
"""A heading, and a cell for each row of the standings."""


def overview(report: Report, width: int, full_names: Mapping[str, str] = {}) -> RenderableType:
    """The results by opponent or by round are left out where they do not fit."""
    if report.head.spec.match and report.head.tally:
        return _of_match(report, report.head.spec.match, report.head.tally)
    has_bracket = report.layout == "bracket"
    parts = [*_progress(report), _standings(report, 0 if has_bracket else width, full_names)]
    if has_bracket and report.matches:
        parts.append(pairings.cup_tables(report) if report.head.spec.has_tables else pairings.bracket(report))
        parts += pairings.broken_ties(report)
    elif report.head.spec.has_tables and report.head.status in ("running", "paused"):
        parts.append(pairings.current_tables(report))
    parts += [as_text(f"{row.name} cheated: {row.cheated}") for row in report.standings if row.cheated]
    if no_shows := [row.name for row in report.standings if row.no_show]:
        parts.append(
            as_text(f"Played no game{', so ranked last' if report.head.is_over else ' yet'}: {', '.join(no_shows)}")
        )
    if withdrawn := [row.name for row in report.standings if row.withdrawn]:
        parts.append(as_text(f"Withdrawn: {', '.join(withdrawn)}"))
    return Group(*parts, *map(intervention, report.interventions))


def tie_breaks(report: Report) -> list[str]:
    return [tie for tie in _TIE_BREAKS if any(tie in row.tie_breaks for row in report.standings)]


def merit_column(report: Report) -> list[str]:
    """Its heading, unless points are what ranks."""
    return [] if report.ranked_by == "points" else [report.ranked_by]


def has_scores(report: Report) -> bool:
    return any(row.mean_score is not None for row in report.standings)


def _of_match(report: Report, terms: MatchTerms, tally: Tally) -> RenderableType:
    head, spec = report.head, report.head.spec
    title = f" ({spec.title})" if spec.title else ""
    lines = [f"Tournament {head.id}{title}: a match of {spec.game}, {head.status}"]
    lines += [head.waiting_for] if head.waiting_for else []
    lines += [f"{2 * head.round:,} of at most {2 * head.rounds:,} games counted", ""]
    lines += summary_text(spec.roster, terms, tally, is_running=head.status in ("open", "running")).splitlines()
    return Group(*map(as_text, lines), *map(intervention, report.interventions))


def _progress(report: Report) -> Iterator[RenderableType]:
    head, spec = report.head, report.head.spec
    title = f" ({spec.title})" if spec.title else ""
    yield as_text(f"Tournament {head.id}{title}: {spec.game} {spec.format}, {spec.rules} rules, {head.status}")
    if head.arena:
        yield as_text(f"It is a final of arena {head.arena}.")
    if head.waiting_for:
        yield as_text(head.waiting_for)
    if head.status in ("running", "paused"):
        bouts = [bout for match in report.matches if match.round == head.round for bout in match.bouts]
        decided = sum(bout.points is not None for bout in bouts)
        yield as_text(f"Round {head.round} of {head.rounds}: {decided} of {len(bouts)} games decided")
        if reopened := sum(match.round < head.round and not match.is_decided for match in report.matches):
            yield as_text(f"Pairings of earlier rounds, which are played first: {reopened}")
    if head.status == "open" and spec.size:
        yield as_text(f"{sum(not each.withdrawn for each in head.entrants)} of {spec.size} entrants have arrived")
    absent = [each.name for i, each in enumerate(head.entrants) if i not in report.present and not each.is_out]
    if absent and not head.is_over:
        yield as_text(f"Not here: {', '.join(absent)}")


def _standings(report: Report, width: int, full_names: Mapping[str, str]) -> Table:
    rows, figures = report.standings, figure_columns(report)
    names = [as_text(in_full(row.name, full_names)) for row in rows]
    results = _by_round(report) if report.head.spec.has_tables else _by_opponent(report)
    needed = _RANK_WIDTH + max([len("Name"), *(name.cell_len for name in names)])
    needed += sum(max(map(len, [heading, *cells])) + _GAP for heading, cells in (*figures, *results))
    columns = [*figures, *results] if needed <= width else figures
    table = table_of("Rank", "Name", *(heading for heading, _ in columns))
    for index, (row, name) in enumerate(zip(rows, names, strict=True)):
        table.add_row(str(row.rank), name, *(cells[index] for _, cells in columns))
    return table


def figure_columns(report: Report) -> list[_Column]:
    """The standings' points, results and tie-breaks."""
    rows, spec = report.standings, report.head.spec
    figures: dict[str, Sequence[float | None]] = {"Points": [row.points for row in rows]}
    if spec.has_tables:
        figures |= {_ORDINALS[place]: [row.places[place] for row in rows] for place in range(spec.seats)}
    else:
        figures |= {"W": [row.wins for row in rows], "D": [row.draws for row in rows]}
        figures["L"] = [row.losses for row in rows]
    if has_scores(report):
        figures["Mean score"] = [row.mean_score and round(row.mean_score, 3) for row in rows]
    for heading in merit_column(report):
        figures[heading.replace("_", " ").capitalize()] = [round(row.merit, 3) for row in rows]
    figures |= {_TIE_BREAKS[tie]: [row.tie_breaks[tie] for row in rows] for tie in tie_breaks(report)}
    return [(heading, list(map(_figure, values))) for heading, values in figures.items()]


def _by_opponent(report: Report) -> list[_Column]:
    """The cross-table. A column has the points that were scored against the entrant in the row with its number."""
    points: dict[tuple[int, ...], float] = defaultdict(float)
    for bout in (bout for match in report.matches for bout in match.bouts):
        if bout.entrants and bout.points:
            points[bout.entrants] += bout.points[0]
            points[bout.entrants[::-1]] += bout.points[1]
    rows = report.standings if points else []
    return [
        (str(number), ["x" if row is other else _figure(points.get((row.entrant, other.entrant))) for row in rows])
        for number, other in enumerate(rows, 1)
    ]


def _by_round(report: Report) -> list[_Column]:
    points: dict[tuple[int, int], float] = defaultdict(float)
    for match in report.matches:
        for bout in match.bouts:
            for entrant, its_points in zip(bout.entrants or (), bout.points or (), strict=False):
                points[match.round, entrant] += its_points
    return [
        (f"R{round_}", [_figure(points.get((round_, row.entrant))) for row in report.standings])
        for round_ in range(1, report.head.round + 1)
    ]


def _figure(value: float | None) -> str:
    return "." if value is None else as_number(value)
