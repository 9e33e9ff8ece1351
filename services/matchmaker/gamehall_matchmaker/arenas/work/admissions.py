"""Builds each new version and plays its trial game. One entrant's versions are handled in order, one at a time."""

import math
from collections.abc import Callable
from datetime import timedelta
from typing import Final

from gamehall_matchmaker.arenas.pages import DISQUALIFIED, Version
from gamehall_matchmaker.arenas.ratings import Ratings
from gamehall_matchmaker.arenas.results import run_of
from gamehall_matchmaker.arenas.work.games import MAX_FAULTS, GameTask
from gamehall_matchmaker.arenas.work.setbacks import Backoff
from gamehall_matchmaker.arenas.work.tasks import Context, Task, TaskQueues
from gamehall_matchmaker.runners.work import BuildWork, CanRun, Work
from gamehall_proto.arena.jobs import BuildJob, Built, Played
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.endings import describe_forfeit, forfeits_of
from gamehall_proto.journal_pb2 import Ending

QUICK_S: Final = 10
"""After a build that takes longer and then fails, all other work goes before its entrant's, for as long again."""
LAST_MINUTES: Final = timedelta(minutes=10)
WAIT_AFTER_DEADLINE: Final = timedelta(days=1)
"""From the one before its owner's deadline to the other after it, a version waits for a runner that can run it."""
_NO_RUNNER: Final = "cannot run on this hall's runners"


class Admissions:
    def __init__(self, context: Context, ratings: Ratings, on_accepted: Callable[[Version], None]) -> None:
        self.context = context
        self.ratings = ratings
        self.on_accepted = on_accepted
        self.queues: TaskQueues[Admission] = TaskQueues(one_at_a_time=True)
        self.retries: TaskQueues[Retry] = TaskQueues(one_at_a_time=True)
        self.goes_last_until: dict[int, float] = {}
        """By entrant."""

    def add(self, version: Version) -> None:
        """Its source is stored."""
        self.queues.add(version.entrant, Admission(self, version))

    def add_built(self, version: Version, built: Built) -> None:
        self.queues.add(version.entrant, admission := Admission(self, version))
        admission.built(built)

    def add_retry(self, version: Version) -> None:
        self.retries.add(version.entrant, Retry(self, version))

    def next_urgent_work(self, can_run: CanRun) -> Work | None:
        def is_urgent(arena: int, version: int) -> bool:
            until = self.goes_last_until.get(self.context.arena.versions[version].entrant, -math.inf)
            return self.context.hall.node.now >= until and can_run(arena, version)

        return self.queues.next_work(is_urgent)


class Admission(GameTask):
    purpose = "trial"

    def __init__(self, admissions: Admissions, version: Version) -> None:
        context = admissions.context
        super().__init__(context, [version, *[None] * (context.arena.seats - 1)], context.new_seed())
        self.version = version
        self._admissions = admissions
        self._handed_out_at = self.context.hall.node.now
        self._problem_found = ""

    def is_wanted(self) -> bool:
        """A withdrawn entrant's versions are still tried, since it may be brought back after the deadline."""
        self._problem_found = self._obstacle()
        return not self._problem_found

    def give_up(self) -> None:
        problem = self._problem_found
        self.context.arena.fail(self.version, problem, lacks_runner=problem.startswith(_NO_RUNNER))
        if self.version.lacks_runner:
            self._admissions.add_retry(self.version)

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
                self._admissions.goes_last_until[version.entrant] = now + took_s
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
        return f"{_NO_RUNNER}: {why}" if why and (blocks_another or not self._waits_for_runner()) else ""

    def _waits_for_runner(self) -> bool:
        """Whether one that can run it may well come back, or its owner has no time left to send another."""
        arena = self.context.arena
        deadline = arena.deadline_of(arena.owner(self.version))
        is_last_chance = deadline is not None and -LAST_MINUTES < arena.clock() - deadline < WAIT_AFTER_DEADLINE
        return is_last_chance or self.version.status == "built" or self.context.runners.may_return


class Retry(Task):
    """Offers each runner the build of a version that none could run. It stays failed until one can."""

    def __init__(self, admissions: Admissions, version: Version) -> None:
        super().__init__(admissions.context, [version.entrant])
        self.version = version
        self._admissions = admissions

    def is_wanted(self) -> bool:
        """Only while it would stand."""
        arena, version = self.context.arena, self.version
        rivals = (
            each
            for each in arena.versions_of(arena.owner(version))
            if (each.status == "accepted" or each.lacks_runner) and not each.disqualified
        )
        is_preferred = all(each.preference <= version.preference for each in rivals)
        return version.lacks_runner and version.has_source and not version.disqualified and is_preferred

    def work_for(self, can_run: CanRun) -> Work | None:
        return _Build(self) if can_run(self.context.arena.id, self.version.id) and self._is_in_time() else None

    def built(self, built: Built) -> None:
        self.work = None
        if self._is_in_time() and self.is_wanted():
            self.finish()
            self.context.arena.try_again(self.version)
            self._admissions.add_built(self.version, built)

    def _is_in_time(self) -> bool:
        """Final grades must not change."""
        arena, ratings = self.context.arena, self._admissions.ratings
        deadline = arena.deadline_of(arena.owner(self.version)) or arena.head.spec.deadline
        if deadline is None or arena.clock() < deadline or arena.waiting:
            return True
        return not ratings.ladder.is_loading and ratings.ladder.games_to_play > 0


class _Build(BuildWork):
    def __init__(self, task: Admission | Retry) -> None:
        self._task = task
        arena = task.context.arena
        spec, program = arena.head.spec, arena.program(task.version)
        self.job = BuildJob(arena=arena.id, game=spec.game, limits=spec.limits, program=program)

    def done(self, built: Built) -> None:
        self._task.built(built)

    def undone(self, why: str) -> None:
        which = f"version {self._task.version.number} of {self.job.program.name}"
        self._task.set_back(f"The build of {which} was cut short, and is tried again: {why}.")


def _problem(name: str, ending: Ending | None, played: Played) -> str:
    if (run := run_of(played, name)) and run.failure:
        return run.failure
    forfeit = next((each for each in forfeits_of(ending) if each.seat == 0), None) if ending else None
    return f"failed in its trial game: {describe_forfeit(forfeit, 'it')}" if forfeit else "did not start"
