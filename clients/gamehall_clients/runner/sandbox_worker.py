"""Does any job that a hall gives out: fetches the programs, and builds, checks and plays them in the sandbox."""

import asyncio
import logging
import signal
from collections.abc import Callable
from pathlib import Path

from gamehall_clients.programs.sandbox import Sandbox
from gamehall_clients.runner.builds import Builds
from gamehall_clients.runner.capacity import Capacity, memory_for
from gamehall_clients.runner.checks import Checks
from gamehall_clients.runner.fairness.monitor import Monitor
from gamehall_clients.runner.games import Games
from gamehall_clients.runner.hall import Hall, JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_proto.arena.jobs import BuildJob, ChecksJob, GameJob, Job, Outcome

log = logging.getLogger(__name__)


class SandboxWorker:
    def __init__(
        self,
        hall: Hall,
        sandbox: Sandbox,
        capacity: Capacity,
        folder: Path,
        cache_bytes: int,
        warn: Callable[..., None],
    ) -> None:
        self._capacity, self._folder, self._warn = capacity, folder, warn
        self._monitor = Monitor(sandbox)
        self._builds = Builds(hall, sandbox, capacity, self._monitor, folder / "versions", cache_bytes)
        self._games = Games(sandbox, self._builds, capacity, self._monitor)
        self._checks = Checks(hall, sandbox, self._builds, capacity, self._monitor)

    @property
    def cores(self) -> int:
        return self._capacity.cores

    def slots(self, over: int) -> int:
        """One more than it can run, so that the next job is at hand when one ends.

        A game that is over holds its slot until its report is stored, and the hall's disk must not hold up the next.
        """
        runnable = max(1, self._capacity.cores // 2, self._capacity.running)
        return runnable + 1 + min(over, runnable)

    async def until_news_is_wanted(self) -> None:
        """It always is."""

    async def watch(self) -> None:
        asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self._monitor.spoil, "the runner was stopped")
        await self._monitor.run()

    async def do(self, held: HeldJob, port: JsonPort) -> Outcome:
        match job := held.job:
            case BuildJob():
                return await self._builds.try_out(job, job.program)
            case GameJob():
                self._warn_of_memory(job)
                return await self._games.play(held, job, port)
            case ChecksJob():
                return await self._checks.run(job)

    def note_given_back(self, held: HeldJob, why: str, error: Exception) -> str:
        log.warning("giving back a %s job of %s: %s", held.job.kind, _source_of(held.job), why)
        return why.replace(str(self._folder), "")

    def _warn_of_memory(self, job: GameJob) -> None:
        needed_mb = memory_for(job.limits) * sum(bool(seat.program) for seat in job.seats)
        if needed_mb > (spare_mb := self._capacity.memory_mb):
            self._warn(
                "a game of %s may use %d MB, and this machine has %d MB for it", _source_of(job), needed_mb, spare_mb
            )


def _source_of(job: Job) -> str:
    return f"match {job.match}" if job.match else f"arena {job.arena}"
