"""Builds each new version and plays its trial game. One entrant's versions are handled in order, one at a time."""

import math
from collections.abc import Callable
from typing import Final

from gamehall_matchmaker.arenas.pages import DISQUALIFIED, Version
from gamehall_matchmaker.arenas.results import run_of
from gamehall_matchmaker.arenas.work.games import MAX_FAULTS, GameTask
from gamehall_matchmaker.arenas.work.setbacks import Backoff
from gamehall_matchmaker.arenas.work.tasks import Context, Lanes
from gamehall_matchmaker.runners.work import BuildWork, CanRun, Work
from gamehall_proto.arena.jobs import BuildJob, Built, Played
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.endings import describe_forfeit, forfeits_of
from gamehall_proto.journal_pb2 import Ending

QUICK_S: Final = 10
"""After a build that takes longer and then fails, all other work goes before its entrant's, for as long again."""


class Admissions:
    def __init__(self, context: Context, on_accepted: Callable[[Version], None]) -> None:
        self.context = context
        self.on_accepted = on_accepted
        self.lanes: Lanes[Admission] = Lanes(one_at_a_time=True)
        self.yields_until: dict[int, float] = {}
        """By entrant."""

    def add(self, version: Version) -> None:
        """Its source is stored."""
        self.lanes.add(version.entrant, Admission(self, version))

    def next_urgent_work(self, can_run: CanRun) -> Work | None:
        def is_urgent(arena: int, version: int) -> bool:
            until = self.yields_until.get(self.context.arena.versions[version].entrant, -math.inf)
            return self.context.hall.node.now >= until and can_run(arena, version)

        return self.lanes.next_work(is_urgent)


class Admission(GameTask):
    purpose = "trial"

    def __init__(self, admissions: Admissions, version: Version) -> None:
        context = admissions.context
        super().__init__(context, [version, *[None] * (context.arena.seats - 1)], context.new_seed())
        self.version = version
        self._admissions = admissions
        self._handed_out_at = 0.0

    def is_wanted(self) -> bool:
        """A withdrawn entrant's versions are still tried, since it may be brought back after the deadline."""
        return not self._obstacle()

    def give_up(self) -> None:
        self.context.arena.fail(self.version, self._obstacle())

    def work_for(self, can_run: CanRun) -> Work | None:
        self._handed_out_at = self.context.hall.node.now
        if self.version.status == "built":
            return super().work_for(can_run)
        return _Build(self) if can_run(self.context.arena.id, self.version.id) else None

    def built(self, built: Built) -> None:
        arena, version = self.context.arena, self.version
        self.work, self.backoff = None, Backoff()
        if built.log:
            version.has_build_log = True
            arena.save_file(version, "build_log", [built.log.encode(errors="replace")])
        if built.problem:
            arena.fail(version, built.problem)
            self.finish()
            now = self.context.hall.node.now
            if (took_s := now - self._handed_out_at) > QUICK_S:
                self._admissions.yields_until[version.entrant] = now + took_s
        else:
            version.status = "built"
            arena.save(version)

    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        arena, version = self.context.arena, self.version
        version.trial_game = row.game
        if row.seats[0].failure:
            arena.fail(version, _problem(row.seats[0].name, ending, played))
        else:
            arena.accept(version)
            self._admissions.on_accepted(version)

    def set_back(self, why: str) -> None:
        super().set_back(why)
        if self.faults:
            self.seed = self.context.new_seed()

    def _obstacle(self) -> str:
        """It completes "the program ..."."""
        arena, version = self.context.arena, self.version
        if version.disqualified:
            return DISQUALIFIED
        blocks_another = arena.versions_of(arena.owner(version))[-1] is not version
        if self.faults >= MAX_FAULTS and blocks_another:
            return "was passed over for a later version, because the game's rules kept failing in its trial"
        why = self.context.runners.nobody_can_run(arena.id, version.id)
        # The runner that has built it may come back.
        return (
            f"cannot run on this hall's runners: {why}"
            if why and (version.status == "waiting" or blocks_another)
            else ""
        )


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
