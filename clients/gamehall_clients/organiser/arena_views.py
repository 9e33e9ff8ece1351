"""Arenas and their runners in the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final
from urllib.parse import quote

from rich.console import Group, RenderableType
from rich.table import Table

from gamehall_clients.organiser.cells import as_text, in_full, table_of
from gamehall_clients.organiser.times import show_deadline, show_time
from gamehall_clients.submitting.words import checks_in_words, failure_lines, rating_in_words
from gamehall_proto.arena.views import (
    ArenaReport,
    ArenaSummary,
    EntrantReport,
    Extension,
    LadderRow,
    OwnReport,
    OwnVersionReport,
    VersionReport,
)

_KINDS: Final = {"reference": "reference program", "house": "house player"}
_VERDICTS: Final = {
    "too_early": "",
    "stronger": "stronger than version {}",
    "weaker": "weaker than version {}",
    "no_difference": "not measurably different from version {}",
}


def status_of(arena: ArenaSummary) -> str:
    return ("closed" if arena.is_closed else "open") + ", paused" * arena.is_paused + ", settled" * arena.is_settled


def listing(arenas: Sequence[ArenaSummary]) -> Table:
    table = table_of("Id", "Title", "Game", "Status", "Entrants", "Games", "Deadline")
    for arena in arenas:
        deadline = show_time(arena.deadline) if arena.deadline else "-"
        cells = arena.id, arena.title, arena.game, status_of(arena), arena.entrants, arena.games, deadline
        table.add_row(*map(as_text, cells))
    return table


def overview(report: ArenaReport, extensions: Sequence[Extension], full_names: Mapping[str, str]) -> RenderableType:
    standing = [row for row in report.ladder if row.version]
    table = table_of("Rank", "Name", "Version", "Rating", "Games", "")
    for row in standing:
        notes = [_KINDS.get(row.kind), "provisional" if row.is_provisional else ""]
        cells = row.rank or "", in_full(row.name, full_names), row.version, _rating(row), row.games
        table.add_row(*map(as_text, [*cells, ", ".join(filter(None, notes))]))
    parts: list[RenderableType] = [*map(as_text, _progress(report)), *([table] if standing else [])]
    if others := [row.name for row in report.ladder if not row.version]:
        parts.append(as_text(f"No version stands for: {', '.join(others)}"))
    if extensions:
        parts.append(as_text("The grades are not final while an extension is open:"))
    for each in extensions:
        parts.append(as_text(f"  {in_full(each.name, full_names)} may submit until {show_time(each.until)}"))
    return Group(*parts)


def entrant(report: EntrantReport | OwnReport, full_names: Mapping[str, str], arena_page: str) -> RenderableType:
    row = report.row
    place = f"rank {row.rank}, " if row.rank else ""
    stands = f"{place}version {row.version}, rating {_rating(row)}, games {row.games}" if row.version else ""
    lines = [f"{in_full(row.name, full_names)}: {'withdrawn' if report.withdrawn else stands or 'no version stands'}"]
    if isinstance(report, OwnReport):
        lines += [f"Its deadline: {show_time(report.deadline)}" if report.deadline else "", report.waiting_for]
    versions = table_of("Version", "Submitted", "Status", "Rating", "Games")
    notes = []
    for each in report.versions:
        is_disqualified = isinstance(each, OwnVersionReport) and each.disqualified
        status = "disqualified" if is_disqualified else "stands" if each.version == row.version else each.status
        cells = each.version, f"{each.submitted_at.astimezone():%Y-%m-%d %H:%M %Z}", status, _rating(each), each.games
        versions.add_row(*map(as_text, cells))
        if said := "; ".join(filter(None, _notes(each))):
            notes.append(as_text(f"Version {each.version}: {said}"))
        if isinstance(report, OwnReport) and isinstance(each, OwnVersionReport):
            notes += map(as_text, failure_lines(each, report, arena_page))
    if any(each.status == "failed" for each in report.versions):
        notes.append(as_text(f"Builds' output and logs: {arena_page}/entrant?name={quote(row.name, safe='')}"))
    scores = table_of("Against", "W", "D", "L")
    for score in report.scores:
        scores.add_row(*map(as_text, (score.opponent, score.wins, score.draws, score.losses)))
    parts: list[RenderableType] = [*map(as_text, filter(None, lines)), versions, *notes, scores]
    return Group(*(part for part in parts if not isinstance(part, Table) or part.row_count))


def runner_tokens(tokens: Sequence[Mapping[str, Any]]) -> Table:
    table = table_of("Token", "Runner", "Slots", "Jobs")
    for token in tokens:
        for runner in token["runners"] or [{"runner": "none is connected", "slots": "", "jobs": ""}]:
            table.add_row(*map(as_text, (token["name"], runner["runner"], runner["slots"], runner["jobs"])))
    return table


def _progress(report: ArenaReport) -> Iterator[str]:
    title = f" ({report.title})" if report.title else ""
    yield f"Arena {report.id}{title}: {report.game}, {status_of(report)}"
    yield f"Deadline: {show_deadline(report.deadline, report.now) if report.deadline else 'none'}"
    to_play = f", and about {report.games_to_play:,} to come" if report.games_to_play else ""
    yield f"Entrants: {report.entrants:,}. Rated games: {report.games:,}{to_play}."
    if report.waiting_for:
        yield report.waiting_for
    if report.finals:
        yield f"Finals: {', '.join(f'tournament {number}' for number in report.finals)}"


def _rating(rated: LadderRow | VersionReport) -> str:
    return "-" if rated.rating is None else rating_in_words(rated.rating, rated.error or 0, "±")


def _notes(version: VersionReport) -> Iterator[str]:
    if version.comparison:
        yield _VERDICTS[version.comparison.verdict].format(version.comparison.version)
    if isinstance(version, OwnVersionReport):
        yield version.problem and f"the program {version.problem}"
        if version.checks:
            yield f"checks from earlier versions: {checks_in_words(version.checks)}"
        yield version.note and f"the organiser's note: {version.note}"
