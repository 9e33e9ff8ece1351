"""What an entrant is told about a version. A line may hold a stranger's text, so whoever prints it escapes it."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Final
from urllib.parse import quote

from gamehall_proto.arena.jobs import CheckResult
from gamehall_proto.arena.views import Comparison, OwnReport, OwnVersionReport

_FAILURES: Final = {"crash": "a crash", "timeout": "a time-out", "illegal_move": "an illegal move"}
_FAILURES_LISTED: Final = 3
_OUTCOMES: Final = {"survives": "survives", "fails": "fails", "unknown": "could not be checked"}
_VERDICTS: Final = {
    "stronger": "It is measurably stronger than version {}",
    "weaker": "It is measurably weaker than version {}",
    "no_difference": "It is not measurably stronger or weaker than version {}",
    "too_early": "It is too early to compare it with version {}",
}


def failure(version: OwnVersionReport, report: OwnReport) -> str:
    standing = f" Version {report.row.version} still stands." if report.row.version else ""
    return f"version {version.version} failed: the program {version.problem.removesuffix('.')}.{standing}"


def log_lines(log: str) -> list[str]:
    """Indented, so that none can pass for the command's own."""
    return [f"  {line.rstrip().expandtabs()}" for line in log.rstrip().split("\n")] if log.strip() else []


def checks_in_words(checks: Sequence[CheckResult]) -> str:
    outcomes = Counter(check.outcome for check in checks)
    checked, unknown = len(checks) - outcomes["unknown"], outcomes["unknown"]
    parts = [f"it survives {outcomes['survives']} of {checked}"] * bool(checked)
    return ", and ".join(parts + [f"{unknown} could not be checked"] * bool(unknown))


def rating_in_words(rating: float, error: float, sign: str = "+/-") -> str:
    """A half goes up, as on the site."""
    return f"{math.floor(rating + 0.5)} {sign} {math.floor(error + 0.5)}"


def check_lines(version: OwnVersionReport, report: OwnReport) -> list[str]:
    if not version.checks:
        return []
    causes = {check.game: f", lost by {_FAILURES[check.failure]}" for check in report.checks}
    lines = [f"Checks, from games that earlier versions lost: {checks_in_words(version.checks)}."]
    for result in version.checks:
        why = f". {result.why}" if result.why else ""
        lines.append(f"  Game {result.game}{causes.get(result.game, '')}: {_OUTCOMES[result.outcome]}{why}")
    return lines


def failure_lines(version: OwnVersionReport, report: OwnReport, arena_page: str) -> list[str]:
    """About the games that the version has itself lost by a failure."""
    if not (games := version.failed_games):
        return []
    lost = f"{'at least ' * version.may_have_failed_more}{len(games)} game{'s' * (len(games) > 1)}"
    lines = [f"Version {version.version} has lost {lost} by failures of its own. The latest, with the program's log:"]
    for check in [each for each in report.checks if each.game in games][:_FAILURES_LISTED]:
        address = f"{arena_page}/games/{check.game}?name={quote(report.row.name, safe='')}"
        lines.append(f"  Lost by {_FAILURES[check.failure]}: {address}")
    return lines


def rating_lines(version: OwnVersionReport, report: OwnReport) -> list[str]:
    if version.rating is None or version.error is None:
        return ["It has no rating yet."]
    rank = f", at rank {report.row.rank}" if report.row.rank and report.row.version == version.version else ""
    rating = f"After {version.games} games its rating is {rating_in_words(version.rating, version.error)}{rank}."
    return [rating, *([_compared(version.comparison)] if version.comparison else [])]


def _compared(comparison: Comparison) -> str:
    verdict = _VERDICTS[comparison.verdict].format(comparison.version)
    if comparison.difference is None or comparison.error is None:
        return f"{verdict}."
    return f"{verdict}: {comparison.difference:+.0f} +/- {comparison.error:.0f} Elo."
