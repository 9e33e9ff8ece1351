"""A tournament's exports, as the rows of a spreadsheet."""

from collections.abc import Mapping
from typing import Final

from gamehall_clients.organiser.overview import has_scores, merit_column, tie_breaks
from gamehall_proto.escapes import escaped
from gamehall_proto.roster.columns import RosterColumns
from gamehall_proto.roster.profile import Profile
from gamehall_proto.roster.sheets import Rows
from gamehall_proto.tournament import Report

_STATUS: Final = "tournament_status"


def standings(report: Report, profiles: Mapping[str, Profile]) -> Rows:
    """Every row says whether the tournament is finished, so that the mark survives sorting and filtering."""
    ties, merit = tie_breaks(report), merit_column(report)
    ours = ["rank", "name", "points", "wins", "draws", "losses", *ties, "cheated", "withdrawn"]
    ours += ["played", "no_show", *merit, _STATUS, "full_name"]
    mean = ["mean_score"] if has_scores(report) else []
    places = [f"place_{1 + each}" for each in range(report.head.spec.seats) if report.head.spec.has_tables]
    theirs = RosterColumns(profiles.values(), [*ours, *mean, *places])
    # The columns that depend on the game come last, so that they move no others.
    rows: Rows = [[*ours, *theirs.headings, *mean, *places]]
    for row in report.standings:
        profile = profiles.get(row.name, Profile())
        rows.append(
            [
                *(row.rank, escaped(row.name), row.points, row.wins, row.draws, row.losses),
                *(row.tie_breaks[tie] for tie in ties),
                *(escaped(row.cheated), "yes" if row.withdrawn else "", row.played, "yes" if row.no_show else ""),
                *(row.merit for _ in merit),
                *(status_of(report), profile.full_name),
                *theirs.cells(profile),
                *("" if row.mean_score is None else row.mean_score for _ in mean),
                *row.places,
            ]
        )
    return rows


def interventions(report: Report) -> Rows:
    rows: Rows = [["at", "action", "what", "before", "after", "note", _STATUS]]
    for made in report.interventions:
        for change in made.changes:
            cells = made.at.isoformat(), made.action, change.what, change.before, change.after, made.note
            rows.append([*map(escaped, cells), status_of(report)])
    return rows


def status_of(report: Report) -> str:
    status = report.head.status
    return status if status == "finished" else f"unfinished ({status})"
