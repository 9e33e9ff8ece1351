"""Checks that a runner's report fits its job. A report that does not is refused, and the runner keeps the job."""

from gamehall_matchmaker.runners.runner import HeldJob
from gamehall_proto.arena.jobs import Checked, ChecksJob, GameJob, GivenBack, Outcome, Played
from gamehall_proto.arena.spec import MAX_LOG_CHARACTERS
from gamehall_proto.errors import HallError

_OUTCOMES = {"build": "built", "game": "played", "checks": "checked"}


def check_report(held: HeldJob, outcome: Outcome) -> None:
    """Raises `HallError`."""
    job = held.job
    if isinstance(outcome, GivenBack):
        if not {program.version for program in held.programs.values()}.issuperset(outcome.cannot_run):
            raise HallError("bad_request", f"cannot_run: job {job.id} has no such version")
    elif outcome.kind != _OUTCOMES[job.kind]:
        raise HallError("bad_request", f"job {job.id} is a {job.kind} job, so its outcome is `{_OUTCOMES[job.kind]}`")
    elif isinstance(outcome, Played) and isinstance(job, GameJob):
        _check_played(held, job, outcome)
    elif isinstance(outcome, Checked) and isinstance(job, ChecksJob):
        games = [result.game for result in outcome.results]
        if len(set(games)) < len(games) or not {check.game for check in job.checks}.issuperset(games):
            raise HallError("bad_request", f"results: give at most one for each check of job {job.id}, and no others")


def _check_played(held: HeldJob, job: GameJob, played: Played) -> None:
    seats = held.programs.keys()
    names = [job.seats[seat].name for seat in seats]
    if [run.name for run in played.runs] != names:
        raise HallError("bad_request", f"runs: give one for each program, in this order: {', '.join(names)}")
    if any(len(run.log) > MAX_LOG_CHARACTERS for run in played.runs):
        raise HallError("too_large", f"runs: a log has at most {MAX_LOG_CHARACTERS} characters")
    if len(set(played.absent)) < len(played.absent) or not seats >= set(played.absent):
        raise HallError("bad_request", "absent: name only the seats of programs, and each once")
    if played.absent and held.game and not held.left_early:
        raise HallError("conflict", f"absent: game {held.game} has begun, so its referee decides")
