"""Measures how much of one core other processes have taken from the programs on it.

Two things must both be true: the core was busy with something else, and the programs were waiting for it. The first
alone would excuse a program that sleeps, and the second alone one whose own threads crowd each other.
"""

import asyncio
import time
from typing import Final

from gamehall_clients.programs.sandbox.run import SandboxedRun
from gamehall_clients.runner.fairness import kernel
from gamehall_clients.runner.fairness.spent import Spent

_UNSEEN_S: Final = 0.1
"""The CPU time that a process can use between two looks, and take with it if nobody waits for it."""
_PROBE_S: Final = 0.5
_STILL_BUSY: Final = 0.75
"""More than `REAL_SHARE`, because a core that falls idle draws work from the others."""


class Core:
    """One that a job has to itself."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.runs: list[SandboxedRun] = []
        self.stalled_s = 0.0
        self._threads: dict[tuple[int, str], kernel.ThreadTime] = {}
        self._ran_s = self._waited_s = 0.0
        self.spent = self.look()
        """Up to the last look. Only differences mean anything."""

    def look(self) -> Spent:
        threads = {
            (index, name): times
            for index, run in enumerate(self.runs)
            for name, times in kernel.thread_times(run.processes()).items()
        }
        for key, now in threads.items():
            before = self._threads.get(key, kernel.ThreadTime())
            self._ran_s += max(0, now.ran_s - before.ran_s)
            self._waited_s += max(0, now.waited_s - before.waited_s)
        self._threads = threads
        core, wall_s = kernel.core_time(self.number), time.monotonic()
        self.spent = Spent(
            wall_s=wall_s,
            busy_s=wall_s - core.without_process_s - core.stolen_s - time.process_time(),
            metered_s=sum(run.cpu_s for run in self.runs),
            ran_s=self._ran_s,
            waited_s=self._waited_s,
            lost_s=core.stolen_s + self.stalled_s,
        )
        return self.spent

    async def was_crowded(self, spent: Spent) -> bool:
        """Call it once the programs have ended. If they may have hidden CPU time, the core must still be busy."""
        if not spent.is_crowded():
            return False
        if spent.is_crowded(_UNSEEN_S * sum(run.passing_threads for run in self.runs)):
            return True
        before = self.look()
        await asyncio.sleep(_PROBE_S)
        since = self.look() - before
        return since.busy_s >= _STILL_BUSY * since.wall_s
