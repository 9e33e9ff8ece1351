"""What Linux counts about the cores, the memory and each thread. A count that it does not keep reads as 0."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

_TICK_S: Final = 1 / os.sysconf("SC_CLK_TCK")
_IDLE, _STEAL = 4, 8
"""Columns of `/proc/stat`. Between them are the waits for a disk and the interrupts."""
_PAGE_FAULTS: Final = slice(7, 11)
"""Columns of a process's `stat`, after its name."""


class CoreTime(NamedTuple):
    without_process_s: float = 0
    """It was idle, or handled interrupts, such as those of a program's own sockets."""
    stolen_s: float = 0
    """The host of this virtual machine gave it to somebody else."""


class ThreadTime(NamedTuple):
    ran_s: float = 0
    waited_s: float = 0
    """It could have run, but its core was taken."""


def core_time(core: int) -> CoreTime:
    with Path("/proc/stat").open("rb") as file:
        for words in map(bytes.split, file):
            if words[0] == b"cpu%d" % core:
                return CoreTime(sum(map(int, words[_IDLE:_STEAL])) * _TICK_S, int(words[_STEAL]) * _TICK_S)
    return CoreTime()


def thread_time(thread: Path) -> ThreadTime:
    with suppress(OSError, ValueError):
        ran_ns, waited_ns, _ = map(int, (thread / "schedstat").read_bytes().split())
        return ThreadTime(ran_ns / 1e9, waited_ns / 1e9)
    return ThreadTime()


def thread_times(processes: Iterable[Path]) -> dict[str, ThreadTime]:
    times: dict[str, ThreadTime] = {}
    for process in processes:
        with suppress(OSError):
            times |= {thread.name: thread_time(thread) for thread in (process / "task").iterdir()}
    return times


def page_faults(processes: Iterable[Path]) -> int:
    """With those of the children that they have waited for."""
    count = 0
    for process in processes:
        with suppress(OSError):
            count += sum(map(int, (process / "stat").read_bytes().rpartition(b")")[2].split()[_PAGE_FAULTS]))
    return count


def kills_for_memory() -> int:
    """Since the machine started."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_bytes().partition(b"\noom_kill ")[2].split(maxsplit=1)[0])
    return 0
