"""One entrant's versions, scores and ratings over time, as they are shown."""

from typing import Final

from gamehall_matchmaker.arenas.allowances import challenge_games_left, why_no_submission
from gamehall_matchmaker.arenas.pages import Entrant, Version
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.arenas.work.waiting import waiting_for
from gamehall_proto.arena.jobs import CheckResult
from gamehall_proto.arena.spec import MAX_CHECKS
from gamehall_proto.arena.views import (
    Check,
    Comparison,
    EntrantReport,
    LadderRow,
    OwnReport,
    OwnVersionReport,
    RatingLine,
    RatingStep,
    Score,
    VersionReport,
    VersionStatus,
)
from gamehall_proto.errors import HallError

MAX_STEPS: Final = 100
"""Of one line of the chart: its latest."""


def public_report(scheduler: Scheduler, entrant: Entrant, row: LadderRow, number: int | None) -> EntrantReport:
    arena = scheduler.arena
    accepted = [
        each for each in reversed(arena.versions_of(entrant)) if each.status == "accepted" and not each.disqualified
    ]
    if number and all(each.number != number for each in accepted):
        raise HallError("not_found", f"{entrant.name} has no accepted version {number} in arena {arena.id}")
    return EntrantReport(
        row=row,
        withdrawn=entrant.withdrawn,
        versions=[_version_report(scheduler, each, "accepted") for each in accepted],
        scores=_scores(scheduler, entrant, number),
    )


def own_report(scheduler: Scheduler, entrant: Entrant, row: LadderRow, number: int | None) -> OwnReport:
    arena = scheduler.arena
    building = [each.version for each in scheduler.admissions.queues.heads() if each.work]
    return OwnReport(
        row=row,
        withdrawn=entrant.withdrawn,
        versions=[_own_version_report(scheduler, each, building) for each in reversed(arena.versions_of(entrant))],
        scores=_scores(scheduler, entrant, number),
        deadline=arena.deadline_of(entrant),
        why_no_submission=why_no_submission(arena, entrant),
        waiting_for=waiting_for(scheduler, entrant),
        checks=[Check(**dict(each)) for each in reversed(entrant.checks)],
        challenge_games_waiting=sum(len(each.unplayed) for each in entrant.challenges),
        challenge_games_left=challenge_games_left(arena, entrant),
    )


def rating_line(scheduler: Scheduler, entrant: Entrant) -> RatingLine:
    """It is public, so it runs as if no disqualified version had stood."""
    steps: list[RatingStep] = []
    for step in entrant.history[-MAX_STEPS:]:
        version = scheduler.arena.version(entrant, step.version) if step.version else None
        if (version and version.disqualified) or step.version == (steps[-1].version if steps else None):
            continue
        rating, error, _ = (version and scheduler.ratings.ladder.rating(version.id)) or (None, None, 0)
        steps.append(RatingStep(since=step.since, version=step.version, rating=rating, error=error))
    return RatingLine(name=entrant.name, kind=entrant.kind, steps=steps)


def _version_report(scheduler: Scheduler, version: Version, status: VersionStatus) -> VersionReport:
    ladder, comparison = scheduler.ratings.ladder, None
    if version.replaced and not scheduler.arena.disqualified & {version.id, version.replaced}:
        difference = ladder.compare(version.id, version.replaced)
        comparison = Comparison(version=scheduler.arena.versions[version.replaced].number, **difference._asdict())
    rating, error, _ = ladder.rating(version.id) or (None, None, 0)
    return VersionReport(
        version=version.number,
        submitted_at=version.submitted_at,
        status=status,
        rating=rating,
        error=error,
        games=ladder.games(version.id),
        comparison=comparison,
    )


def _own_version_report(scheduler: Scheduler, version: Version, building: list[Version]) -> OwnVersionReport:
    status: VersionStatus = "trial" if version.status == "built" else version.status
    if status == "waiting" and any(each is version for each in building):
        status = "building"
    checks = None
    if version.checks is not None:
        checks = [CheckResult(game=game, outcome=outcome, why=why) for game, (outcome, why) in version.checks.items()]
    failures = scheduler.arena.owner(version).checks
    failed = [each.game for each in reversed(failures) if each.version == version.number and status == "accepted"]
    return OwnVersionReport(
        **dict(_version_report(scheduler, version, status)),
        digest=version.digest,
        size_bytes=version.size_bytes,
        has_source=version.has_source,
        has_build_log=version.has_build_log,
        problem=version.problem,
        trial_game=version.trial_game,
        checks=checks,
        failed_games=failed,
        may_have_failed_more=bool(failed) and len(failures) == MAX_CHECKS,
        disqualified=version.disqualified,
        note=version.note,
    )


def _scores(scheduler: Scheduler, entrant: Entrant, number: int | None) -> list[Score]:
    """Against each opponent's versions together, the most often met first."""
    arena = scheduler.arena
    version = arena.version(entrant, number) if number else arena.standing(entrant)
    scores: dict[str, Score] = {}
    for opponent, (wins, draws, losses) in scheduler.ratings.ladder.scores(version.id).items() if version else ():
        if opponent in arena.versions:
            name = arena.owner(arena.versions[opponent]).name
            sum_ = scores.get(name) or Score(opponent=name, wins=0, draws=0, losses=0)
            scores[name] = Score(
                opponent=name, wins=sum_.wins + wins, draws=sum_.draws + draws, losses=sum_.losses + losses
            )
    return sorted(scores.values(), key=lambda each: (-each.wins - each.draws - each.losses, each.opponent))
