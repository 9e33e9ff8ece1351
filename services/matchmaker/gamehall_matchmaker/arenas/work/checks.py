"""Reruns an accepted version against the games that its entrant's earlier versions lost by a failure."""

from gamehall_matchmaker.arenas.pages import Version
from gamehall_matchmaker.arenas.work.tasks import Context, Task
from gamehall_matchmaker.runners.work import CanRun, ChecksWork
from gamehall_proto.arena.jobs import Checked, CheckedGame, ChecksJob


class ChecksTask(Task):
    def __init__(self, context: Context, version: Version) -> None:
        super().__init__(context, [version.entrant])
        self.version = version

    def games(self) -> list[CheckedGame]:
        checks = self.context.arena.owner(self.version).checks
        return [CheckedGame(game=each.game, seat=each.seat) for each in checks if each.version != self.version.number]

    def is_wanted(self) -> bool:
        checks = self.context.arena.owner(self.version).checks
        return self.context.arena.can_play(self.version) and any(each.version != self.version.number for each in checks)

    def give_up(self) -> None:
        self.checked(Checked(results=[]))

    def work_for(self, can_run: CanRun) -> ChecksWork | None:
        return _Checks(self) if can_run(self.context.arena.id, self.version.id) else None

    def checked(self, checked: Checked) -> None:
        self.version.checks = {each.game: (each.outcome, each.why) for each in checked.results}
        self.context.arena.save(self.version)
        self.finish()


class _Checks(ChecksWork):
    def __init__(self, task: ChecksTask) -> None:
        self._task = task
        arena = task.context.arena
        spec, program = arena.head.spec, arena.program(task.version)
        self.job = ChecksJob(arena=arena.id, game=spec.game, limits=spec.limits, program=program, checks=task.games())

    def done(self, checked: Checked) -> None:
        self._task.checked(checked)

    def undone(self, why: str) -> None:
        which = f"version {self._task.version.number} of {self.job.program.name}"
        self._task.set_back(f"The checks of {which} were cut short, and are run again: {why}.")
