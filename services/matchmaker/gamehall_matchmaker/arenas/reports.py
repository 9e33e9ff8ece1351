"""An arena's summary, ladder and grades, as they are shown."""

from gamehall_matchmaker.arenas.pages import Entrant
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_proto.arena.views import ArenaSummary, Grade, Grades, LadderRow, Score


def summary(scheduler: Scheduler) -> ArenaSummary:
    arena, spec = scheduler.arena, scheduler.arena.head.spec
    return ArenaSummary(
        id=arena.id,
        title=spec.title,
        game=spec.game,
        deadline=spec.deadline,
        is_closed=arena.is_closed,
        is_paused=arena.head.is_paused,
        is_settled=scheduler.is_settled,
        entrants=len(arena.people()),
        games=scheduler.ratings.ladder.rated_games,
    )


def unranked_row(scheduler: Scheduler, entrant: Entrant) -> LadderRow:
    ladder, version = scheduler.ratings.ladder, scheduler.arena.standing(entrant)
    rating = ladder.rating(version.id) if version else None
    return LadderRow(
        name=entrant.name,
        kind=entrant.kind,
        version=version.number if version else None,
        rank=None,
        rating=rating.rating if rating else None,
        error=rating.error if rating else None,
        games=ladder.games(version.id) if version else 0,
        is_provisional=version is not None and not entrant.withdrawn and ladder.is_provisional(version.id),
    )


def ladder_rows(scheduler: Scheduler) -> list[LadderRow]:
    """Without the withdrawn. Equal ratings share a rank."""
    rows = [unranked_row(scheduler, each) for each in scheduler.arena.entrants.values() if not each.withdrawn]
    rows.sort(key=lambda row: (row.rating is None, -(row.rating or 0), row.version is None, row.name.casefold()))
    ranks: dict[float | None, int] = {}
    for place, row in enumerate((row for row in rows if row.kind == "person" and row.rating is not None), 1):
        row.rank = ranks.setdefault(row.rating, place)
    return rows


def grades(scheduler: Scheduler) -> Grades:
    """Raises `NotYet` until the ratings count every game so far. The withdrawn come last."""
    scheduler.ratings.check_current()
    arena = scheduler.arena
    marks = [mark for mark in arena.marks if not mark.withdrawn]
    rows = ladder_rows(scheduler) + [
        unranked_row(scheduler, each) for each in arena.entrants.values() if each.withdrawn
    ]
    return Grades(
        arena=summary(scheduler),
        marks=[mark.name for mark in marks],
        open_extensions=[each.name for each in arena.open_extensions()],
        grades=[_grade(scheduler, row, marks) for row in rows if row.kind == "person"],
    )


def _grade(scheduler: Scheduler, row: LadderRow, marks: list[Entrant]) -> Grade:
    arena, entrant = scheduler.arena, scheduler.arena.entrant(row.name)
    version, versions = arena.standing(entrant), arena.versions_of(entrant)
    scores = []
    for mark in marks:
        its = arena.standing(mark)
        wins, draws, losses = scheduler.ratings.ladder.score(version.id, its.id) if version and its else (0, 0, 0)
        scores.append(Score(opponent=mark.name, wins=wins, draws=draws, losses=losses))
    return Grade(
        row=row,
        withdrawn=entrant.withdrawn,
        submitted_at=version.submitted_at if version else None,
        last_version=len(versions) or None,
        extension=entrant.extension,
        disqualified=[each.number for each in versions if each.disqualified],
        marks=scores,
    )
