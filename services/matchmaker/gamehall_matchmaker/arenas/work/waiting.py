"""Says, in a sentence, why an arena's work is not moving."""

from itertools import chain

from gamehall_matchmaker.arenas.pages import Entrant
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_proto.names import random_player


def waiting_for(scheduler: Scheduler, entrant: Entrant | None = None) -> str:
    """With an entrant, what concerns only other people is left out. Without one, anybody may read it."""
    arena = scheduler.arena
    has_work = arena.waiting or scheduler.ratings.ladder.games_to_play or scheduler.checks or scheduler.challenges
    if scheduler.problem and (has_work or not arena.is_closed):
        return scheduler.problem
    if arena.head.is_paused:
        return "The organiser has paused the arena. It still takes submissions."
    if not scheduler.context.runners.count and (has_work or not arena.is_closed):
        return _no_runner(scheduler)
    if not has_work:
        return ""
    return _hall(scheduler) or _house(scheduler) or _unrunnable(scheduler, entrant) or _setbacks(scheduler, entrant)


def _no_runner(scheduler: Scheduler) -> str:
    advice = "The organiser can start one with `gamehall runner`"
    if scheduler.context.hall.node.settings.runners.local:
        advice += "; if the hall's own runner has not come within a minute, the hall's log says why"
    return f"No runner is connected, so nothing is built or played. {advice}."


def _hall(scheduler: Scheduler) -> str:
    hall = scheduler.context.hall
    why = hall.directory.why_closed() or hall.availability.outage()
    if hall.write_queue.trouble:
        why = "the hall's database is out of order"
    return why and f"Nothing is built or played just now: {why}."


def _house(scheduler: Scheduler) -> str:
    arena, kind = scheduler.arena, scheduler.arena.terms.kind
    needed = [mark.name for mark in arena.marks if mark.kind == "house" and not mark.withdrawn]
    if arena.waiting or arena.seats > 2:
        needed.insert(0, random_player(kind))
    for name in needed:
        if not scheduler.context.hall.has_house(name, kind):
            return f"The house player {name} is not in the hall. The organiser can start it with `gamehall house`."
    return ""


def _unrunnable(scheduler: Scheduler, entrant: Entrant | None) -> str:
    arena = scheduler.arena
    for number in sorted(scheduler.context.runners.refused_versions(arena.id)):
        each = arena.owner(version := arena.versions[number])
        is_needed = version.is_waiting or (version is arena.standing(each) and not each.withdrawn)
        why = scheduler.context.runners.nobody_can_run(arena.id, number)
        if why and is_needed and (entrant is None or entrant is each):
            cause = why.rstrip(".") if entrant else "the runners' logs say why"
            advice = "" if entrant else " The organiser can mend that, or disqualify the version."
            return f"No connected runner can run version {version.number} of {each.name}: {cause}.{advice}"
    return ""


def _setbacks(scheduler: Scheduler, entrant: Entrant | None) -> str:
    for admission in scheduler.admissions.queues.heads():
        if entrant and entrant.id in admission.entrants and admission.backoff.why:
            return admission.backoff.why  # Its owner is waiting for this very version, so one setback is news.
    ladder_games = scheduler.ladder_games
    tasks = chain(
        scheduler.admissions.queues.heads(), scheduler.checks.heads(), scheduler.challenges.heads(), ladder_games.queues
    )
    troubles = (task.backoff.trouble for task in tasks if not entrant or entrant.id in task.entrants)
    ladder, now = scheduler.ratings.ladder, scheduler.context.hall.node.now
    standing = entrant and scheduler.arena.standing(entrant)
    is_due = ladder.games_to_play and (not entrant or (standing and ladder.is_provisional(standing.id)))
    of_ladder = ladder_games.setbacks.troubles(now) if is_due else ()
    return next(filter(None, chain(troubles, of_ladder)), "")
