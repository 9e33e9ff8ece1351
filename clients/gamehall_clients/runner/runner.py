"""Asks the hall for jobs, does them, and reports on each."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamehall_clients.programs.sandbox import Sandbox
from gamehall_clients.runner.builds import Builds
from gamehall_clients.runner.capacity import Capacity, memory_for
from gamehall_clients.runner.checks import Checks
from gamehall_clients.runner.fairness.monitor import Monitor, Unfair
from gamehall_clients.runner.fairness.suspects import CannotRun
from gamehall_clients.runner.games import Games
from gamehall_clients.runner.hall import Hall, JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.sdk.api import TokenRefused, Unavailable
from gamehall_clients.sdk.dial import ClientError, cause_of
from gamehall_proto.arena.jobs import Assignment, BuildJob, ChecksJob, GameJob, GivenBack, Outcome
from gamehall_proto.queries.runners import MAX_SLOTS
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS

_ASK_AGAIN_S: Final = 0.5
_MAX_REFUSALS: Final = 5
"""In a row. The hall writes its own runners' new token a moment after it has revoked the old one."""
_GOODBYE_S: Final = 2
_STOPPING: Final = GivenBack(why="the runner is stopping", public_why="its runner has stopped")

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        hall: Hall,
        read_token: Callable[[], str],
        sandbox: Sandbox,
        capacity: Capacity,
        folder: Path,
        cache_bytes: int,
        warn: Callable[..., None],
    ) -> None:
        """`read_token` gives an empty one while there is none. `warn` is for trouble that may recur often."""
        self._hall, self._capacity, self._folder = hall, capacity, folder
        self._read_token, self._warn = read_token, warn
        self._monitor = Monitor(sandbox)
        self._builds = Builds(hall, sandbox, capacity, self._monitor, folder / "versions", cache_bytes)
        self._games = Games(sandbox, self._builds, capacity, self._monitor)
        self._checks = Checks(hall, sandbox, self._builds, capacity, self._monitor)
        self._jobs: dict[int, tuple[HeldJob, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._port: JsonPort | None = None
        """While the hall answers."""

    async def run(self) -> None:
        """Until cancelled, when it gives its jobs back. Raises `ClientError` if the hall will not have it."""
        asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self._monitor.spoil, "the runner was stopped")
        watching, working = asyncio.create_task(self._monitor.run()), asyncio.create_task(self._keep_asking())
        try:
            await asyncio.gather(watching, working)
        finally:
            for task in (tasks := (watching, working, *self._tasks)):
                task.cancel()
            await asyncio.gather(*tasks, self._say_goodbye(), return_exceptions=True)

    async def _keep_asking(self) -> None:
        revision = refusals = 0
        await self._until_token()
        while True:
            try:
                port = self._port or await self._hall.json_port()
                assignment = await self._hall.ask_for_work(self._slots, list(self._jobs), revision)
            except TokenRefused:
                revision, refusals = 0, refusals + 1
                await self._renew_token(refusals)
            except Unavailable as error:
                self._port, revision = None, 0
                self._warn("waiting for the hall: %s", error)
                for held, _ in self._jobs.values():
                    held.outages += 1
                await asyncio.sleep(_ASK_AGAIN_S)
            else:
                if not self._port:
                    log.info("working for the hall at %s; cores: %d", self._hall, self._capacity.cores)
                self._port, revision, refusals = port, assignment.revision, 0
                self._follow(assignment, port)

    @property
    def _slots(self) -> int:
        """One more than it can run, so that the next job is at hand when one ends.

        A game that is over holds its slot until its report is stored, and the hall's disk must not hold up the next.
        """
        runnable = max(1, self._capacity.cores // 2, self._capacity.running)
        over = sum(held.progress.is_over for held, _ in self._jobs.values())
        return min(MAX_SLOTS, runnable + 1 + min(over, runnable))

    async def _until_token(self) -> None:
        if not self._read_token():
            log.info("waiting for the token file, which a hall writes once it has an arena")
        while not (token := self._read_token()):
            await asyncio.sleep(_ASK_AGAIN_S)
        self._hall.token = token

    async def _renew_token(self, refusals: int) -> None:
        self._take_back(set(self._jobs))
        self._port = None
        if refusals >= _MAX_REFUSALS:
            advice = "make another with `gamehall runners add`"
            raise ClientError(f"the runner's token has been revoked, or is not this hall's; {advice}")
        await asyncio.sleep(_ASK_AGAIN_S)
        await self._until_token()

    def _follow(self, assignment: Assignment, port: JsonPort) -> None:
        self._take_back(self._jobs.keys() - {progress.job for progress in assignment.progress})
        for job in assignment.new:
            if job.id not in self._jobs:
                task = asyncio.create_task(self._do(held := HeldJob(job), port))
                self._jobs[job.id] = held, task
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
        for progress in assignment.progress:
            if progress.job in self._jobs:
                self._jobs[progress.job][0].update(progress)

    def _take_back(self, jobs: set[int]) -> None:
        for job in jobs:
            self._jobs.pop(job)[1].cancel()

    async def _do(self, held: HeldJob, port: JsonPort) -> None:
        """Until the hall has its report, or has taken it back."""
        try:
            outcome = await self._outcome(held, port)
        except Exception as error:
            outcome = self._given_back(held, error)
        while True:
            try:
                return await self._hall.report(held.job.id, outcome)
            except ClientError as error:
                self._warn("the hall has not taken a report: %s", error)
                if not isinstance(error, Unavailable):
                    outcome = GivenBack(why=f"the hall refused the report: {error}"[:MAX_MESSAGE_CHARACTERS])
                await asyncio.sleep(_ASK_AGAIN_S)

    async def _outcome(self, held: HeldJob, port: JsonPort) -> Outcome:
        match job := held.job:
            case BuildJob():
                return await self._builds.try_out(job, job.program)
            case GameJob():
                self._warn_of_memory(job)
                return await self._games.play(held, job, port)
            case ChecksJob():
                return await self._checks.run(job)

    def _warn_of_memory(self, job: GameJob) -> None:
        needed_mb, spare_mb = (
            memory_for(job.limits) * sum(bool(seat.program) for seat in job.seats),
            self._capacity.memory_mb,
        )
        if needed_mb > spare_mb:
            self._warn(
                "a game of arena %d may use %d MB, and this machine has %d MB for it", job.arena, needed_mb, spare_mb
            )

    def _given_back(self, held: HeldJob, error: Exception) -> GivenBack:
        why = cause_of(error) if isinstance(error, OSError) else str(error)
        if not isinstance(error, ClientError | OSError):
            log.error("job %d has failed", held.job.id, exc_info=error)
            why = "the runner failed"
        log.warning("giving back a %s job of arena %d: %s", held.job.kind, held.job.arena, why)
        return GivenBack(
            why=why.replace(str(self._folder), "")[:MAX_MESSAGE_CHARACTERS],
            public_why=error.public_why if isinstance(error, Unfair) else "",
            cannot_run=error.versions if isinstance(error, CannotRun) else [],
        )

    async def _say_goodbye(self) -> None:
        """Whatever it cannot give back, the hall takes back once the runner has been silent."""
        if not self._port:
            return
        with suppress(ClientError, TimeoutError):
            async with asyncio.timeout(_GOODBYE_S):
                assignment = await self._hall.ask_for_work(0, list(self._jobs), 0)
                await asyncio.gather(*(self._hall.report(each.job, _STOPPING) for each in assignment.progress))
