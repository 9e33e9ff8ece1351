"""Hands the runner's cores and memory to its jobs, in the order in which they ask."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from gamehall_proto.arena.spec import ProgramLimits


def memory_for(limits: ProgramLimits) -> int:
    """In MB. A program's scratch folder is in memory too."""
    return limits.memory_mb + limits.disk_mb


class Capacity:
    def __init__(self, cores: Sequence[int], memory_mb: int, most_cores: int | None = None) -> None:
        self._machine_cores, self._machine_mb, self._most_cores = list(cores), max(0, memory_mb), most_cores
        self.running = 0
        """The jobs that have their part."""
        self._busy_cores: set[int] = set()
        self._busy_mb = 0
        self._first_in_line = asyncio.Lock()
        self._changed = asyncio.Event()
        self.divide(0, 1)

    @property
    def cores(self) -> int:
        return len(self._cores)

    def divide(self, place: int, runners: int) -> None:
        """Keep to one part of the machine, as the runner at that place among so many. Running jobs keep theirs."""
        cores = sorted(self._machine_cores) if runners > 1 else self._machine_cores
        self._cores = cores[place % len(cores) :: runners][: self._most_cores]
        self.memory_mb = self._machine_mb // runners
        self._changed.set()

    @asynccontextmanager
    async def taking(self, programs: int, each_mb: int) -> AsyncIterator[list[int]]:
        """A core and that much memory for each program, or else all that there is."""
        async with self._first_in_line:
            while not (part := self._free_part(programs, each_mb)):
                self._changed.clear()
                await self._changed.wait()
        cores, memory_mb = part
        self.running += 1
        self._busy_cores.update(cores)
        self._busy_mb += memory_mb
        try:
            yield cores
        finally:
            self.running -= 1
            self._busy_cores.difference_update(cores)
            self._busy_mb -= memory_mb
            self._changed.set()

    def _free_part(self, programs: int, each_mb: int) -> tuple[list[int], int] | None:
        count, memory_mb = min(programs, self.cores), min(programs * each_mb, self.memory_mb)
        free = [core for core in self._cores if core not in self._busy_cores]
        if len(free) < count or self._busy_mb + memory_mb > self.memory_mb:
            return None
        return free[:count], memory_mb
