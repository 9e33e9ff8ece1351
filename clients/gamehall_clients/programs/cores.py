"""The cores that programs can have to themselves, and so how many games can be played fairly at once."""

import os
import random
import sys
from pathlib import Path
from typing import Final

from gamehall_clients.programs.cgroups import cpu_quota, memory_limit_bytes

_PROC: Final = Path("/proc/self")
_CPUS: Final = Path("/sys/devices/system/cpu")
_OWN_MEMORY_MB: Final = 512
"""Kept back for the hall, and for this process."""


def usable_cores() -> list[int]:
    """One logical CPU of each physical core that we may use, but no more than our CPU quota pays for.

    The first is drawn at random, so that two commands on one machine seldom share cores that they need not.
    With only one core to use, its second thread is listed too, so that opponents do not share a logical CPU.
    """
    cores = _physical_cores()
    cpus = [threads[0] for threads in cores] if len(cores) > 1 else cores[0][:2]
    first = random.randrange(len(cpus))
    # Programs on more cores than the quota could use it up, and then the kernel would stop all of them, and the hall.
    return (cpus[first:] + cpus[:first])[: max(1, int(min(len(cpus), cpu_quota(_PROC))))]


def fair_concurrency(seats: int, memory_mb: int | None) -> int:
    """The games at once in which every seat has a core, and that much memory if it has a limit. At least 1."""
    programs = min(len(usable_cores()), len(_physical_cores()))
    if memory_mb:
        programs = min(programs, spare_memory_mb() // memory_mb)
    return max(1, programs // seats)


def spare_memory_mb() -> int:
    """What all programs together can have."""
    return int(min(machine_memory_bytes(), memory_limit_bytes(_PROC))) // 2**20 - _OWN_MEMORY_MB


def machine_memory_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _physical_cores() -> list[list[int]]:
    """The logical CPUs of each that we may use."""
    if sys.platform != "linux":
        import psutil  # It is not installed on Linux.

        # Nothing can be pinned here, so only the count matters.
        return [[core] for core in range(psutil.cpu_count(logical=False) or 1)]
    cores: dict[str, list[int]] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        try:
            siblings = (_CPUS / f"cpu{cpu}/topology/thread_siblings_list").read_text()
        except OSError:
            siblings = str(cpu)
        cores.setdefault(siblings, []).append(cpu)
    return list(cores.values())
