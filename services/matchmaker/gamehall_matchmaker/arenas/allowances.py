"""When and how much an entrant may submit, choose and challenge. All of it follows from what is stored."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Final

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.pages import Challenge, Entrant
from gamehall_proto.arena.spec import (
    MAX_CHALLENGE_GAMES_PER_DAY,
    MAX_CHANGES_PER_HOUR,
    MAX_SUBMISSIONS_PER_HOUR,
    MAX_VERSIONS,
    MAX_WAITING_VERSIONS,
)
from gamehall_proto.errors import HallError

_HOUR: Final = timedelta(hours=1)
_DAY: Final = timedelta(days=1)


def in_words(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def try_again_in(seconds: float) -> str:
    unit, unit_s = ("second", 1) if seconds < 120 else ("minute", 60) if seconds < 7200 else ("hour", 3600)
    count = max(1, math.ceil(seconds / unit_s))
    return f"try again in {count} {unit}{'s' * (count > 1)}"


def check_present(arena: Arena, entrant: Entrant) -> None:
    if entrant.withdrawn:
        raise HallError("forbidden", f"{entrant.name} was withdrawn from arena {arena.id}")


def check_choice(arena: Arena, entrant: Entrant, now: datetime) -> None:
    """Refuse if the entrant may not change which of its versions stands."""
    check_present(arena, entrant)
    if entrant.kind == "house":
        raise HallError("conflict", f"{entrant.name} is a house player, so it has no program to submit")
    if (deadline := arena.deadline_of(entrant)) and now >= deadline:
        raise HallError("forbidden", f"the deadline of arena {arena.id} passed at {in_words(deadline)}")
    changes = [step.since for step in entrant.history[-MAX_CHANGES_PER_HOUR:]]
    _check_rate(changes, MAX_CHANGES_PER_HOUR, now, "changes of the version that stands")


def check_submission(arena: Arena, entrant: Entrant, now: datetime) -> None:
    check_choice(arena, entrant, now)
    versions = arena.versions_of(entrant)
    if len(versions) >= MAX_VERSIONS:
        raise HallError("too_large", f"an entrant has at most {MAX_VERSIONS} versions; an earlier one can be chosen")
    submitted = [version.submitted_at for version in versions[-MAX_SUBMISSIONS_PER_HOUR:]]
    _check_rate(submitted, MAX_SUBMISSIONS_PER_HOUR, now, "submissions")
    if sum(version.is_waiting for version in versions) >= MAX_WAITING_VERSIONS:
        why = f"{MAX_WAITING_VERSIONS} versions of {entrant.name} are still waiting for their builds or trials"
        raise HallError("conflict", f"{why}; try again when the first has been accepted or has failed")


def why_no_submission(arena: Arena, entrant: Entrant) -> str:
    try:
        check_submission(arena, entrant, arena.clock())
    except HallError as error:
        return str(error)
    return ""


def counted_challenges(arena: Arena, entrant: Entrant) -> list[Challenge]:
    """Those of the last 24 hours, and older ones that still have games to play. Oldest first."""
    since = arena.clock() - _DAY
    return [each for each in entrant.challenges if each.asked_at > since or each.unplayed]


def challenge_games_left(arena: Arena, entrant: Entrant) -> int:
    return MAX_CHALLENGE_GAMES_PER_DAY - sum(
        len(each.seeds) * arena.seats for each in counted_challenges(arena, entrant)
    )


def check_challenge(arena: Arena, entrant: Entrant, games: int) -> None:
    if (freed := (left := challenge_games_left(arena, entrant))) >= games:
        return
    for challenge in counted_challenges(arena, entrant):
        if (freed := freed + len(challenge.seeds) * arena.seats) >= games:
            break
    wait_s = (challenge.asked_at + _DAY - arena.clock()).total_seconds()
    advice = try_again_in(wait_s) if wait_s > 0 else "try again when its earlier challenges have been played"
    why = f"{entrant.name} has {left} left of the {MAX_CHALLENGE_GAMES_PER_DAY} challenge games for 24 hours"
    raise HallError("conflict", f"{why}; {advice}")


def _check_rate(latest: Sequence[datetime], most: int, now: datetime, what: str) -> None:
    if len(latest) >= most and (wait_s := (latest[0] + _HOUR - now).total_seconds()) > 0:
        raise HallError("conflict", f"an entrant makes at most {most} {what} in an hour; {try_again_in(wait_s)}")
