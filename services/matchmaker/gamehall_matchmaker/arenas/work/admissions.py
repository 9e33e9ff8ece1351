"""Builds each new version and plays its trial game. One entrant's versions are handled in order, one at a time."""

import math
from collections.abc import Callable
from typing import Final

from gamehall_matchmaker.arenas.pages import Version
from gamehall_matchmaker.arenas.results import run_of
from gamehall_matchmaker.arenas.work.games import MAX_FAULTS, GameTask
from gamehall_matchmaker.arenas.work.tasks import Backoff, Context, Lanes
from gamehall_matchmaker.runners.work import BuildWork, CanRun, Work
from gamehall_proto.arena.jobs import BuildJob, Built, Played
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.endings import describe_forfeit, forfeits_of
from gamehall_proto.journal_pb2 import Ending

QUICK_S: Final = 10
"""An entrant whose build or trial holds a slot for longer lets all other work go first, for as long as it took."""


class Admissions:
    def __init__(self, context: Context, on_accepted: Callable[[Version], None]) -> None:
        self.context = context
        self.on_accepted = on_accepted
        self.lanes: Lanes[Admission] = Lanes(one_at_a_time=True)
        self.yields_until: dict[int, float] = {}
        """By entrant."""
        self.serves_slow = False

    def add(self, version: Version) -> None:
        """Its source is stored."""
        self.lanes.add(version.entrant, Admission(self, version))

    def next_work(self, can_run: CanRun, *, for_slow_entrants: bool = False) -> Work | None:
        self.serves_slow = for_slow_entrants
        return self.lanes.next_work(can_run)


class Admission(GameTask):
    purpose = "trial"

    def __init__(self, admissions: Admissions, version: Version) -> None:
        context = admissions.context
        super().__init__(context, [version, *[None] * (context.arena.seats - 1)], context.new_seed())
        self.version = version
        self._admissions = admissions
        self._handed_out_at = 0.0

    def is_wanted(self) -> bool:
        """Withdrawing an entrant, or disqualifying a version, ends its wait at once."""
        return not self._obstacle()

    def give_up(self) -> None:
        self.context.arena.fail(self.version, self._obstacle())

    def work_for(self, can_run: CanRun) -> Work | None:
        admissions, now = self._admissions, self.context.hall.node.now
        if now < admissions.yields_until.get(self.version.entrant, -math.inf) and not admissions.serves_slow:
            return None
        self._handed_out_at = now
        if self.version.status == "built":
            return super().work_for(can_run)
        return _Build(self) if can_run(self.context.arena.id, self.version.id) else None

    def built(self, built: Built) -> None:
        arena, version = self.context.arena, self.version
        self._note_time()
        self.work, self.backoff = None, Backoff()
        if built.log:
            version.has_build_log = True
            arena.save_file(version, "build_log", [built.log.encode(errors="replace")])
        if built.problem:
            arena.fail(version, built.problem)
            self.finish()
        else:
            version.status = "built"
            arena.save(version)

    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        arena, version = self.context.arena, self.version
        self._note_time()
        version.trial_game = row.game
        if row.seats[0].failure:
            arena.fail(version, _problem(row.seats[0].name, ending, played))
        else:
            arena.accept(version)
            self._admissions.on_accepted(version)

    def set_back(self, why: str) -> None:
        self._note_time()
        super().set_back(why)
        if self.faults:
            self.seed = self.context.new_seed()

    def _note_time(self) -> None:
        now = self.context.hall.node.now
        if (took_s := now - self._handed_out_at) > QUICK_S:
            self._admissions.yields_until[self.version.entrant] = now + took_s

    def _obstacle(self) -> str:
        """It completes "the program ..."."""
        arena, version = self.context.arena, self.version
        owner = arena.owner(version)
        if version.disqualified:
            return "was disqualified before it was accepted"
        if owner.withdrawn:
            return "was not tried, because its entrant was withdrawn"
        if self.faults >= MAX_FAULTS and arena.versions_of(owner)[-1] is not version:
            return "was passed over for a later version, because the game's rules kept failing in its trial"
        why = self.context.runners.nobody_can_run(arena.id, version.id)
        return why and f"cannot run on this hall's runners: {why}"


class _Build(BuildWork):
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        arena = admission.context.arena
        spec, program = arena.head.spec, arena.program(admission.version)
        self.job = BuildJob(arena=arena.id, game=spec.game, limits=spec.limits, program=program)

    def done(self, built: Built) -> None:
        self._admission.built(built)

    def undone(self) -> None:
        which = f"version {self._admission.version.number} of {self.job.program.name}"
        self._admission.set_back(f"The build of {which} keeps being cut short: the runners' logs say why.")


def _problem(name: str, ending: Ending | None, played: Played) -> str:
    if (run := run_of(played, name)) and run.failure:
        return run.failure
    forfeit = next((each for each in forfeits_of(ending) if each.seat == 0), None) if ending else None
    return f"failed in its trial game: {describe_forfeit(forfeit, 'it')}" if forfeit else "did not start"
