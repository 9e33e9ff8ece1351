"""Puts a version the turns of games that its entrant has lost by a failure, and says which it now survives."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Final, Literal

from gamehall_clients.programs.bridge import Bridge, CannotPlay
from gamehall_clients.programs.bridges import bridge_for
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.rerun.compare import Comparison, compare
from gamehall_clients.rerun.recorded import RecordedGame, Replay
from gamehall_clients.runner.builds import Builds
from gamehall_clients.runner.capacity import Capacity, memory_for
from gamehall_clients.runner.fairness.crowding import Core
from gamehall_clients.runner.fairness.monitor import Monitor
from gamehall_clients.runner.fairness.spent import Spent
from gamehall_clients.runner.hall import Hall
from gamehall_clients.runner.launcher import JobLauncher
from gamehall_clients.sdk.api import Unavailable
from gamehall_clients.sdk.bots import Decide, Forfeit, PerGame, Table, Turn
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.threads import in_thread
from gamehall_proto.arena.jobs import Checked, CheckedGame, CheckResult, ChecksJob
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS, RunReport

CHECKS_S: Final = 300
"""For all the checks of one version."""

Verdict = tuple[Literal["survives", "fails", "unknown"], str]


@dataclass
class Checks:
    hall: Hall
    sandbox: Sandbox
    builds: Builds
    capacity: Capacity
    monitor: Monitor

    async def run(self, job: ChecksJob) -> Checked:
        """Raises `ClientError` if nothing of it must count."""
        results = []
        async with (
            self.builds.program(job, job.program) as program,
            self.capacity.taking(1, memory_for(job.limits)) as cores,
        ):
            give_up_at = time.monotonic() + CHECKS_S
            for check in job.checks:
                outcome, why = await self._check(job, check, program, cores, give_up_at - time.monotonic())
                results.append(CheckResult(game=check.game, outcome=outcome, why=why[:MAX_MESSAGE_CHARACTERS]))
        return Checked(results=results)

    async def _check(
        self, job: ChecksJob, check: CheckedGame, program: Program, cores: list[int], left_s: float
    ) -> Verdict:
        if program.is_client:
            return "unknown", "The program is a client of a TCP protocol, so no record can be put to it."
        with self.monitor.watching(cores, [job.program]) as watch:
            (core,) = watch.cores
            launcher = JobLauncher(self.sandbox, Limits.of(job.limits), core.number)
            bridge = bridge_for(program, launcher, Log(), start_up_s=job.limits.start_up_s)
            player = _Timed(bridge, core)
            try:
                async with asyncio.timeout(left_s):
                    verdict = await player.rerun(partial(self.hall.replay, check.game), check.seat)
            except TimeoutError:
                return "unknown", f"The checks of one version may take {CHECKS_S} s in all."
            if verdict[0] == "fails":
                self.monitor.check_shortages(watch)
                if player.overdue and await core.was_crowded(player.overdue):
                    return "unknown", "The program ran out of time, but other processes were using its core."
            return verdict


class _Timed:
    """A program that has only the time that each turn gave."""

    def __init__(self, bridge: Bridge, core: Core) -> None:
        self.overdue: Spent | None = None
        self._bridge, self._core = bridge, core
        self._failure = ""
        bridge.on_report = self._note_report

    async def rerun(self, replay: Replay, seat: int) -> Verdict:
        try:
            async with self._bridge:
                await self._bridge.get_ready(self._core.number)
                try:
                    game = await in_thread(partial(RecordedGame, replay, seat))
                    if game.details["sealed"]:
                        return "unknown", game.details["sealed"]
                    comparison = await compare(game, PerGame(self._sit), keep_going=True)
                except Unavailable:
                    raise
                except ClientError as error:
                    return "unknown", f"The game cannot be rerun: {error}."
        except CannotPlay as error:
            return "fails", f"The program cannot play: {error}."
        if isinstance(comparison.error, ClientError):
            raise comparison.error
        if comparison.error:
            return "unknown", "The runner could not judge the program's answers."
        return verdict_of(comparison, self._failure)

    @asynccontextmanager
    async def _sit(self, table: Table) -> AsyncIterator[Decide]:
        async with self._bridge.sit(table) as decide:
            yield partial(self._in_time, decide)

    async def _in_time(self, decide: Decide, turn: Turn) -> Any:
        began = self._core.spent
        try:
            async with asyncio.timeout(None if turn.time_ms is None else turn.time_ms / 1000):
                return await decide(turn)
        except TimeoutError:
            self.overdue = self._core.look() - began
            raise Forfeit(f"the program had not answered when its {turn.time_ms:,} ms had run out") from None

    def _note_report(self, _table: Table, report: RunReport) -> None:
        self._failure = report.failure


def verdict_of(comparison: Comparison, failure: str) -> Verdict:
    """`failure` is that of the program's run, if any.

    A program that remembers its own moves may be lost once the record has left them. So from then on, only a failure
    in the turn that lost the game counts against it.
    """
    if not comparison.answers:
        return ("fails", f"The program {failure}.") if failure else ("survives", "")
    *earlier, last = comparison.answers
    recorded = last.recorded
    when = f"In turn {recorded.number}" if recorded else "Before its first turn"
    is_decisive = bool(recorded and recorded.loss)
    if last.outcome in ("failed", "refused"):
        if is_decisive or not (comparison.inputs or any(not answer.is_same for answer in earlier)):
            return "fails", f"{when}, {last.why.rstrip('.')}."
        return "unknown", f"{when}, after its moves had left the record, {last.why.rstrip('.')}."
    if last.outcome == "resigned" and not is_decisive:
        return "unknown", f"{when} the program resigned, before the turn that lost the game."
    if last.outcome == "unchecked" and recorded and recorded.outcome == "refused":
        if last.is_repeated:
            return "fails", f"{when}, the program made the same move that was refused."
        return "unknown", "The runner lacks this game's rules, so it cannot tell whether the new move is legal."
    return "survives", ""
