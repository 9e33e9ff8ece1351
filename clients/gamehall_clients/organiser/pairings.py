"""A tournament's pairings in the terminal."""

from rich.table import Table
from rich.text import Text

from gamehall_clients.organiser.cells import as_number, as_text, table_of
from gamehall_proto.tournament import Match, Report


def bracket(report: Report) -> Table:
    table = table_of("Round", "Tie", "Score")
    for match in _in_order(report):
        names = [_holder(report, match, slot) for slot in match.sides]
        score = "-".join(map(as_number, match.points())) if any(bout.points for bout in match.bouts) else ""
        if names:
            table.add_row(str(match.round), as_text(" v ".join(names)), score if match.bouts else "bye")
    return table


def cup_tables(report: Report) -> Table:
    """From the last table, the one who goes on is the winner."""
    table = table_of("Round", "Table", "Points", "Went on")
    survived = {row.name: row.merit for row in report.standings}
    for match in _in_order(report):
        names = [name for name, _ in _best_first(report, match)] if match.is_decided else []
        went_on = ", ".join(name for name in names if survived.get(name, 0) >= match.round)
        table.add_row(str(match.round), str(match.board), _points(report, match), as_text(went_on))
    return table


def broken_ties(report: Report) -> list[Text]:
    pairing = "table" if report.head.spec.has_tables else "tie"
    return [as_text(f"Round {tie.round}, {pairing} {tie.board}: {tie.text}") for tie in report.broken_ties]


def current_tables(report: Report) -> Table:
    """Those of this round, and any earlier ones that are being played again."""
    table = table_of("Round", "Table", "Points")
    for match in _in_order(report):
        if match.round == report.head.round or not match.is_decided:
            table.add_row(str(match.round), str(match.board), _points(report, match))
    return table


def _in_order(report: Report) -> list[Match]:
    return sorted(report.matches, key=lambda match: (match.round, match.board))


def _points(report: Report, match: Match) -> Text:
    return as_text(", ".join(f"{name} {as_number(points)}" for name, points in _best_first(report, match)))


def _best_first(report: Report, match: Match) -> list[tuple[str, float]]:
    points = dict(zip(match.sides, match.points(), strict=True))
    orders = (tie.order for tie in report.broken_ties if (tie.round, tie.board) == (match.round, match.board))
    order = next(orders, sorted(points, key=lambda slot: -points[slot]))
    return [(_holder(report, match, slot), points[slot]) for slot in order]


def _holder(report: Report, match: Match, slot: int) -> str:
    """Who played for a slot in this pairing, or else who holds it now."""
    entrants = report.head.entrants
    seated = [entrants[index] for bout in match.bouts for index in bout.entrants or ()]
    holder = [report.head.holder_of(slot), *(each for each in seated if each.slot == slot)][-1]
    return holder.label or holder.name
