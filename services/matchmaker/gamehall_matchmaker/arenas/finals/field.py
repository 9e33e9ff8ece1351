"""Who plays in a final, and on what terms."""

from random import Random
from typing import Any, Final

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_proto.arena.views import Grades, LadderRow
from gamehall_proto.errors import HallError
from gamehall_proto.escapes import shortened
from gamehall_proto.tournament import MAX_ENTRANTS

_EARLY: Final = "or give --early to take the ladder as it is"
_MAX_NAMES_CHARACTERS: Final = 200


def check_ladder_is_final(arena: Arena, grades: Grades, *, early: bool) -> None:
    if not grades.arena.is_closed:
        advice = "wait for its deadline, or close it" if grades.arena.deadline else "close it first"
        raise HallError("conflict", f"arena {arena.id} is still open; {advice}: gamehall arena close {arena.id}")
    if early:
        return
    wait = "resume the arena and wait for that" if grades.arena.is_paused else "wait for that"
    owners = (arena.owner(arena.versions[each]) for each in sorted(arena.waiting))
    if grades.open_extensions:
        why = f"an extension is still open for {_listed(grades.open_extensions)}; wait for its end, take it away"
    elif waiting := list(dict.fromkeys(owner.name for owner in owners if not owner.withdrawn)):
        why = f"a version of {_listed(waiting)} has yet to be built and tried; {wait}"
    elif not grades.arena.is_settled:
        why = f"the ladder of arena {arena.id} has yet to play its closing games; {wait}"
    else:
        return
    raise HallError("conflict", f"{why}, {_EARLY}")


def finalists(grades: Grades, top: int | None, entropy: Random) -> dict[str, int]:
    """The version of each, by name, with the best seed first. Those who share a rank are seeded by lot."""
    ranked = [grade.row for grade in grades.grades if grade.row.rank and not grade.withdrawn]
    ranked.sort(key=lambda row: (row.rank, entropy.random()))
    if len(ranked) < 2:
        raise HallError(
            "conflict", f"a final needs 2 entrants with a rank, and arena {grades.arena.id} has {len(ranked)}"
        )
    if top is None and len(ranked) > MAX_ENTRANTS:
        raise HallError("too_large", f"{len(ranked)} have a rank, and a final has at most {MAX_ENTRANTS}; give --top")
    if top and top < len(ranked) and ranked[top - 1].rank == ranked[top].rank:
        raise _tie_at_the_cut(ranked, top)
    return {row.name: row.version for row in ranked[:top] if row.version}


def spec_for(arena: Arena, asked: dict[str, Any], roster: list[str]) -> dict[str, Any]:
    """A tournament's, with the arena's terms wherever the organiser has not asked for others."""
    ours = arena.head.spec
    if given := [field for field in ("roster", "size", "absent_wait_s", "busy_wait_s") if field in asked]:
        raise HallError("bad_request", f"{given[0]}: a final's entrants come from the ladder, and none is waited for")
    if asked.get("game", ours.game) != ours.game:
        raise HallError("bad_request", f"game: the programs of arena {arena.id} play {ours.game}")
    if not isinstance(options := asked.get("options", {}), dict):
        raise HallError("bad_request", "options: give an object")
    options = ours.options | options
    if _has_time_limit(ours.options) and not _has_time_limit(options):
        raise HallError("bad_options", "a final needs a time limit, or a program that hangs would hold it up for ever")
    title = asked.get("title") or (f"{ours.title[:93]}: final" if ours.title else f"Final of arena {arena.id}")
    return {"game": ours.game, "seats": arena.seats, **asked, "title": title, "options": options, "roster": roster}


def _has_time_limit(options: dict[str, Any]) -> bool:
    return bool(options.get("clock_s") or options.get("move_timeout_s"))


def _tie_at_the_cut(ranked: list[LadderRow], top: int) -> HallError:
    level = [index for index, row in enumerate(ranked) if row.rank == ranked[top].rank]
    cuts = [f"--top {cut}" for cut in (level[0], level[-1] + 1) if 2 <= cut <= MAX_ENTRANTS]
    why = f"{_listed(sorted(ranked[index].name for index in level))} share rank {ranked[top].rank}"
    advice = f"give {' or '.join(cuts)}" if cuts else "withdraw some of them from the arena"
    return HallError("conflict", f"{why}, and the top {top} would have only some of them; {advice}")


def _listed(names: list[str]) -> str:
    return shortened(", ".join(names), _MAX_NAMES_CHARACTERS)
