"""Hands the runner's cores and memory to its jobs, in the order in which they ask."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from gamehall_proto.arena.spec import ProgramLimits


def memory_for(limits: ProgramLimits) -> int:
    """In MB. A program's scratch folder is in memory too."""
    return limits.memory_mb + limits.disk_mb


class Capacity:
    def __init__(self, cores: Sequence[int], memory_mb: int) -> None:
        self.cores, self.memory_mb = len(cores), max(0, memory_mb)
        self.running = 0
        """The jobs that have their part."""
        self._free_cores, self._free_mb = list(cores), self.memory_mb
        self._first_in_line = asyncio.Lock()
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def taking(self, programs: int, each_mb: int) -> AsyncIterator[list[int]]:
        """A core and that much memory for each program, or else all that there is."""
        count, memory_mb = min(programs, self.cores), min(programs * each_mb, self.memory_mb)
        async with self._first_in_line:
            while len(self._free_cores) < count or self._free_mb < memory_mb:
                self._freed.clear()
                await self._freed.wait()
            cores, self._free_cores = self._free_cores[:count], self._free_cores[count:]
            self._free_mb -= memory_mb
        self.running += 1
        try:
            yield cores
        finally:
            self.running -= 1
            self._free_cores += cores
            self._free_mb += memory_mb
            self._freed.set()
