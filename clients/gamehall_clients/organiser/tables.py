"""An organiser's views in the terminal. Users' text goes in as `Text`, so it is never markup."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Final

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from gamehall_proto.escapes import escaped
from gamehall_proto.tournament import Estimate, Intervention, Match, Report

_TIE_BREAKS: Final = {"buchholz": "Buchholz", "sonneborn_berger": "S-B"}
_FIGURES_WIDTH: Final = 36
"""The most that a row of the standings needs, besides the name and the cross-table."""


def listing(summaries: list[dict[str, Any]]) -> Table:
    table = _table("Id", "Title", "Game", "Format", "Status", "Entrants", "Round")
    for each in summaries:
        entrants = f"{each['entrants']}/{each['size']}" if each["status"] == "open" and each["size"] else None
        cells = [each[key] for key in ("id", "title", "game", "format", "status")]
        table.add_row(*map(_text, [*cells, entrants or each["entrants"], f"{each['round']}/{each['rounds']}"]))
    return table


def filling(descriptions: list[dict[str, Any]]) -> Table:
    """The hall's tables at which players are gathering."""
    table = _table("Table", "Game", "Players by slot", "Starts in", "Options")
    for each in descriptions:
        players = Text("\n").join(_text(f"{player['slot']} {player['name']}") for player in each["players"])
        wait = "-" if each["starts_in_s"] is None else f"{each['starts_in_s']:.0f} s"
        options = " ".join(f"{key}={json.dumps(value)}" for key, value in each["options"].items())
        table.add_row(_text(each["table"]), _text(each["kind"]), players, _text(wait), _text(options))
    return table


def accounts(listed: list[dict[str, Any]]) -> Table:
    table = _table("Name", "Full name", "Status")
    for each in listed:
        status = "removed" if each["removed"] else "registered"
        is_public = each["public"] and each["full_name"] and not each["removed"]
        table.add_row(
            _text(each["name"]), _text(each["full_name"]), status + (", full name public" if is_public else "")
        )
    return table


def overview(report: Report, width: int, full_names: Mapping[str, str] = {}) -> RenderableType:
    """The cross-table is left out where it does not fit."""
    has_bracket = report.layout == "bracket"
    parts = [*_progress(report), _standings(report, 0 if has_bracket else width, full_names)]
    if has_bracket and report.matches:
        parts.append(_bracket(report))
    parts += [_text(f"{row.name} cheated: {row.cheated}") for row in report.standings if row.cheated]
    if no_shows := [row.name for row in report.standings if row.no_show]:
        parts.append(_text(f"Played no game, so ranked last: {', '.join(no_shows)}"))
    if withdrawn := [row.name for row in report.standings if row.withdrawn]:
        parts.append(_text(f"Withdrawn: {', '.join(withdrawn)}"))
    return Group(*parts, *map(intervention, report.interventions))


def intervention(made: Intervention) -> RenderableType:
    heading = f"{made.at.astimezone():%Y-%m-%d %H:%M:%S} {made.action}{f' ({made.note})' if made.note else ''}"
    changes = [f"  {change.what}: {change.before} -> {change.after}" for change in made.changes]
    return Group(*map(_text, [heading, *changes]))


def check_in(groups: dict[str, list[str]], full_names: Mapping[str, str]) -> RenderableType:
    names = {key: [_in_full(name, full_names) for name in group] for key, group in groups.items()}
    headings = {"present": "Here now", "seen_earlier": "Seen earlier", "never_seen": "Never seen"}
    return Group(
        *(_text(f"{title} ({len(names[key])}): {', '.join(names[key]) or '-'}") for key, title in headings.items())
    )


def longest_duration(estimate: Estimate) -> str:
    if estimate.play_s is None:
        return "There is no bound on how long it takes, because its games have no time limit."
    play, waits = _duration(estimate.play_s), _duration(estimate.waits_s)
    lines = [
        f"It takes at most {_duration(estimate.play_s + estimate.waits_s)}: {play} of play "
        f"(rounds: {estimate.rounds}, games in a row: {estimate.games_in_a_row}) and {waits} of waiting for entrants."
    ]
    if estimate.short_play_s is not None:
        short_play, moves = _duration(estimate.short_play_s), estimate.short_game_moves
        lines.append(f"If no game has more than {moves} moves by both sides together, play takes at most {short_play}.")
    return "\n".join(lines)


def tie_breaks(report: Report) -> list[str]:
    return [tie for tie in _TIE_BREAKS if any(tie in row.tie_breaks for row in report.standings)]


def merit_column(report: Report) -> list[str]:
    """Its heading, unless points are what ranks."""
    return [] if report.ranked_by == "points" else [report.ranked_by]


def _progress(report: Report) -> Iterator[RenderableType]:
    head, spec = report.head, report.head.spec
    title = f" ({spec.title})" if spec.title else ""
    yield _text(f"Tournament {head.id}{title}: {spec.game} {spec.format}, {spec.rules} rules, {head.status}")
    if head.waiting_for:
        yield _text(head.waiting_for)
    if head.status in ("running", "paused"):
        bouts = [bout for match in report.matches if match.round == head.round for bout in match.bouts]
        decided = sum(bout.points is not None for bout in bouts)
        yield _text(f"Round {head.round} of {head.rounds}: {decided} of {len(bouts)} games decided")
        if reopened := sum(match.round < head.round and not match.is_decided for match in report.matches):
            yield _text(f"Pairings of earlier rounds, which are played first: {reopened}")
    if head.status == "open" and spec.size:
        yield _text(f"{sum(not each.withdrawn for each in head.entrants)} of {spec.size} entrants have arrived")
    absent = [each.name for i, each in enumerate(head.entrants) if i not in report.present and not each.is_out]
    if absent and not head.is_over:
        yield _text(f"Not here: {', '.join(absent)}")


def _standings(report: Report, width: int, full_names: Mapping[str, str]) -> Table:
    scores: dict[tuple[int, ...], float] = defaultdict(float)
    for bout in (bout for match in report.matches for bout in match.bouts):
        if bout.entrants and bout.points:
            scores[bout.entrants] += bout.points[0]
            scores[bout.entrants[::-1]] += bout.points[1]
    ties, rows = tie_breaks(report), report.standings
    names = [_text(_in_full(row.name, full_names)) for row in rows]
    merit = [heading.replace("_", " ").capitalize() for heading in merit_column(report)]
    extras = [*merit, *(_TIE_BREAKS[tie] for tie in ties)]
    needed = _FIGURES_WIDTH + sum(max(10, len(heading) + 2) for heading in extras) + 5 * len(rows)
    needed += max((name.cell_len for name in names), default=0)
    crossed = rows if scores and needed <= width else []
    places = [str(place) for place in range(1, len(crossed) + 1)]
    table = _table("Rank", "Name", "Points", "W", "D", "L", *extras, *places)
    for row, name in zip(rows, names, strict=True):
        figures = [row.points, row.wins, row.draws, row.losses, *(round(row.merit, 3) for _ in merit)]
        figures += (row.tie_breaks[tie] for tie in ties)
        against = [
            "x" if other is row else _number(scores[pair]) if (pair := (row.entrant, other.entrant)) in scores else "."
            for other in crossed
        ]
        table.add_row(str(row.rank), name, *map(_number, figures), *against)
    return table


def _bracket(report: Report) -> Table:
    table = _table("Round", "Tie", "Score")
    for match in sorted(report.matches, key=lambda match: (match.round, match.board)):
        names = [_holder(report, match, slot) for slot in match.sides]
        score = "-".join(map(_number, match.points())) if any(bout.points for bout in match.bouts) else ""
        if names:
            table.add_row(str(match.round), _text(" v ".join(names)), score if match.bouts else "bye")
    return table


def _holder(report: Report, match: Match, slot: int) -> str:
    """Who played for a slot in this tie, or else who holds it now."""
    entrants = report.head.entrants
    seated = [entrants[index] for bout in match.bouts for index in bout.entrants or ()]
    holder = [report.head.holder_of(slot), *(each for each in seated if each.slot == slot)][-1]
    return holder.label or holder.name


def _in_full(name: str, full_names: Mapping[str, str]) -> str:
    """The login comes first, since it is what the other commands take."""
    return f"{name} ({full_names[name]})" if full_names.get(name) else name


def _table(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)


def _duration(seconds: float) -> str:
    """Rounded up, because it is a bound."""
    if seconds < 120:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    if hours >= 72:
        return f"{math.ceil(seconds / 86400)} days"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _number(value: float) -> str:
    return f"{value:.12g}"


def _text(value: object) -> Text:
    return Text(escaped(str(value)))
