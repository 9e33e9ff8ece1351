"""Watches the machine while any job runs, and says of each job whether the machine has spoilt it."""

import asyncio
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from gamehall_clients.programs.sandbox import Sandbox
from gamehall_clients.programs.sandbox.run import SandboxedRun
from gamehall_clients.runner.fairness import kernel
from gamehall_clients.runner.fairness.crowding import Core
from gamehall_clients.runner.fairness.spent import Spent
from gamehall_clients.runner.fairness.suspects import Suspects
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.arena.jobs import JobProgram

STALL_S: Final = 0.5
"""A shorter one counts only towards a loss on time."""
_LOOK_EVERY_S: Final = 0.05
_LATE_S: Final = 0.02
_LINGER_S: Final = 2
"""The next job often follows at once, and the search for interference takes a process."""


class Watch:
    """Of one job."""

    def __init__(self, cores: Sequence[int], programs: Collection[JobProgram]) -> None:
        self.programs = programs
        self.cores = [Core(number) for number in cores]
        self.unfair: Unfair | None = None
        self.interference = ""
        """What programs that share a user have used up, if anything. That spoils only a job in which one has failed."""
        self.suspects: set[JobProgram] = set()
        """All the programs that the runner was running then."""
        self._kills = kernel.kills_for_memory()

    @property
    def ran_out_of_memory(self) -> bool:
        return kernel.kills_for_memory() != self._kills

    async def check_crowding(self, core: Core, *stretches: Spent) -> None:
        """Call it if a program has run out of time, once it has ended. Raises `Unfair`."""
        for spent in stretches:
            if await core.was_crowded(spent):
                raise Unfair("a program ran out of time while other processes were using its core")


class Monitor:
    def __init__(self, sandbox: Sandbox) -> None:
        self.suspects = Suspects()
        self._sandbox = sandbox
        self._watches: set[Watch] = set()
        self._has_work = asyncio.Event()
        self._unexplained_s = 0.0
        self._active_at = 0.0
        sandbox.on_start = self._note_run

    @contextmanager
    def watching(self, cores: Sequence[int], programs: Collection[JobProgram] = ()) -> Iterator[Watch]:
        """Entering raises `CannotRun` for a suspect. Leaving raises `Unfair` if what the block found must not count."""
        self.suspects.check(programs)
        self._look_at_machine()
        self._watches.add(watch := Watch(cores, programs))
        self._has_work.set()
        try:
            yield watch
            self._look_at_machine()
            if any(run.has_failed for core in watch.cores for run in core.runs):
                raise Unfair("a sandbox was killed from outside")
            if watch.unfair:
                raise watch.unfair
        finally:
            self._watches.remove(watch)
            self._active_at = time.monotonic()

    def check_shortages(self, watch: Watch) -> None:
        """Call it if a program has failed, other than by breaking a limit. Raises `Unfair` or `CannotRun`."""
        self._look_at_machine()
        if watch.interference:
            advice = "start a runner as root, so that each program has a user of its own"
            self.suspects.add(watch.suspects, f"it was running when {watch.interference}; {advice}")
            self.suspects.check(watch.programs)
        if watch.ran_out_of_memory:
            self.suspects.check(watch.programs)
            raise Unfair("the runner's machine ran out of memory")

    def spoil(self, public_why: str) -> None:
        """Nothing that is running now counts."""
        for watch in self._watches:
            watch.unfair = watch.unfair or Unfair(public_why)

    async def run(self) -> None:
        """Until cancelled. It sleeps while there is no job."""
        while True:
            await self._has_work.wait()
            while self._watches or time.monotonic() < self._active_at + _LINGER_S:
                await asyncio.sleep(_LOOK_EVERY_S)
                self._look_at_machine()
                for core in self._cores():
                    core.look()
            self._has_work.clear()
            self._sandbox.forget_interference()

    def _cores(self) -> Iterator[Core]:
        return (core for watch in self._watches for core in watch.cores)

    def _note_run(self, run: SandboxedRun) -> None:
        for core in self._cores():
            if core.number == run.core:
                core.runs.append(run)

    def _look_at_machine(self) -> None:
        self._look_for_stall()
        try:
            self._sandbox.check_interference()
        except ClientError as error:
            running = {program for watch in self._watches for program in watch.programs}
            for watch in self._watches:
                watch.interference = str(error)
                watch.suspects |= running
            self._sandbox.forget_interference()
            self._sandbox.check_interference()

    def _look_for_stall(self) -> None:
        """Time in which we worked, or waited for a core, is no stall: a program could bring that about."""
        waited_s = kernel.thread_time(Path("/proc/thread-self")).waited_s
        before_s = self._unexplained_s
        # Unlike the monotonic clock, this one runs on while the machine is suspended.
        self._unexplained_s = time.clock_gettime(time.CLOCK_BOOTTIME) - time.process_time() - waited_s
        if (stalled_s := self._unexplained_s - before_s - _LOOK_EVERY_S) >= STALL_S:
            self.spoil(f"the runner stood still for {stalled_s:.1f} s")
        elif stalled_s >= _LATE_S:
            for core in self._cores():
                core.stalled_s += stalled_s
