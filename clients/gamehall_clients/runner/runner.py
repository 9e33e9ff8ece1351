"""Asks the hall for jobs, does them, and reports on each."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Protocol

from gamehall_clients.runner.fairness.suspects import CannotRun
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import Hall, JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.sdk.api import TokenRefused, Unavailable
from gamehall_clients.sdk.dial import ClientError, cause_of
from gamehall_proto.arena.jobs import Assignment, GivenBack, Outcome
from gamehall_proto.queries.runners import MAX_SLOTS
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS

_ASK_AGAIN_S: Final = 0.5
_MAX_REFUSALS: Final = 5
"""In a row. The hall writes its own runners' new token a moment after it has revoked the old one."""
_GOODBYE_S: Final = 2
_STOPPING: Final = GivenBack(why="the runner is stopping", public_why="its runner has stopped")

log = logging.getLogger(__name__)


class Worker(Protocol):
    """What does a runner's jobs."""

    @property
    def cores(self) -> int: ...

    def slots(self, over: int) -> int:
        """How many jobs to hold, when so many of those that are held only wait for their reports to be stored."""

    async def until_news_is_wanted(self) -> None:
        """Is awaited between an answer of the hall's and the next request for work. It takes well under a second."""

    async def watch(self) -> None:
        """Runs beside the jobs, until cancelled."""

    async def do(self, held: HeldJob, port: JsonPort) -> Outcome:
        """Raises `ClientError` if nothing of it must count."""

    def note_given_back(self, held: HeldJob, why: str, error: Exception) -> str:
        """Tell the runner's user. Returns what the hall may be told."""


class Runner:
    def __init__(self, hall: Hall, read_token: Callable[[], str], worker: Worker, warn: Callable[..., None]) -> None:
        """`read_token` gives an empty one while there is none. `warn` is for trouble that may recur often."""
        self._hall, self._worker = hall, worker
        self._read_token, self._warn = read_token, warn
        self._jobs: dict[int, tuple[HeldJob, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._port: JsonPort | None = None
        """While the hall answers."""

    async def run(self) -> None:
        """Until cancelled, when it gives its jobs back. Raises `ClientError` if the hall will not have it."""
        watching, working = asyncio.create_task(self._worker.watch()), asyncio.create_task(self._keep_asking())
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
                    log.info("working for the hall at %s; cores: %d", self._hall, self._worker.cores)
                self._port, revision, refusals = port, assignment.revision, 0
                self._follow(assignment, port)
                await self._worker.until_news_is_wanted()

    @property
    def _slots(self) -> int:
        return min(MAX_SLOTS, self._worker.slots(sum(held.progress.is_over for held, _ in self._jobs.values())))

    async def _until_token(self) -> None:
        if not self._read_token():
            log.info("waiting for the token file, which a hall writes once it has an arena or a match")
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
            outcome = await self._worker.do(held, port)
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

    def _given_back(self, held: HeldJob, error: Exception) -> GivenBack:
        why = cause_of(error) if isinstance(error, OSError) else str(error)
        if not isinstance(error, ClientError | OSError):
            log.error("job %d has failed", held.job.id, exc_info=error)
            why = "the runner failed"
        return GivenBack(
            why=self._worker.note_given_back(held, why, error)[:MAX_MESSAGE_CHARACTERS],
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
