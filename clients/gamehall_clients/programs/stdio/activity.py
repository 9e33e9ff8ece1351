"""Tells what a program's threads are doing, from the system call that `/proc` shows each to be blocked in."""

import os
import platform
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from signal import SIGALRM
from typing import Final

_MAX_THREADS: Final = 256
_MAX_DESCRIPTORS: Final = 64
_READ_BYTES: Final = 1 << 16
_POLLED: Final = struct.Struct("ihh")
_CAUGHT_SIGNALS: Final = re.compile(rb"\nSigCgt:\s+([0-9a-f]+)")

_X86: Final = {
    "read": (0, 19, 275),
    "poll": (7, 271),
    "select": (23, 270),
    "epoll": (232, 281, 441),
    "wait": (61, 247),
    "sleep": (35, 230),
}
_GENERIC: Final = {
    "read": (63, 65, 76),
    "poll": (73,),
    "select": (72,),
    "epoll": (22, 441),
    "wait": (95, 260),
    "sleep": (101, 115),
}
_NUMBERS: Final = {"x86_64": _X86, "aarch64": _GENERIC, "riscv64": _GENERIC}.get(platform.machine(), {})
"""Of each kind of call, with its variants: `read` is also `readv` and `splice`."""
_CALLS: Final = {number: call for call, numbers in _NUMBERS.items() for number in numbers}


class Doing(Enum):
    READING = auto()
    """Blocked in a read of the input, which nothing but input or a signal ends."""
    POLLING = auto()
    """Waiting for the input among other things."""
    AWAITING_CHILD = auto()
    COMPUTING = auto()
    SLEEPING = auto()
    BLOCKED = auto()
    """On anything else, such as a lock."""
    UNKNOWN = auto()
    """The system does not say."""


class Activity:
    """One look at the processes of a run whose input is the pipe with that inode."""

    def __init__(self, processes: Sequence[Path], inode: int) -> None:
        self._processes = processes
        self._inode = inode
        threads = list(_threads(processes))
        self._doings = {self._doing(thread) for thread in threads[:_MAX_THREADS]}
        if not threads or len(threads) > _MAX_THREADS:
            self._doings.add(Doing.UNKNOWN)

    def __contains__(self, doing: Doing) -> bool:
        return doing in self._doings

    @property
    def waits_for_input(self) -> bool:
        return Doing.READING in self or Doing.POLLING in self

    @property
    def is_idle(self) -> bool:
        """It seems to do nothing but wait for input, though a thread may be waiting for a lock or a timer."""
        return self.waits_for_input and not self._doings & {Doing.COMPUTING, Doing.SLEEPING}

    @property
    def needs_input(self) -> bool:
        """It is certain to do nothing until it gets more: no other thread or timer could make it go on."""
        return self._doings - {Doing.AWAITING_CHILD} == {Doing.READING} and not any(map(_has_timer, self._processes))

    def _doing(self, thread: Path) -> Doing:
        try:
            number, *words = _read(f"{thread}/syscall").split()
            if number == b"running" or (number == b"-1" and int(words[0], 16)):  # Or paused outside any call.
                return Doing.COMPUTING
            return self._blocked_in(thread, _CALLS.get(int(number)), [int(word, 16) for word in words])
        except (OSError, ValueError, OverflowError, struct.error):
            # A system that forbids debuggers still names the kernel's function. The pipe may be another one.
            with suppress(OSError):
                if b"pipe_read" in _read(f"{thread}/wchan"):
                    return Doing.POLLING
            return Doing.UNKNOWN if thread.exists() else Doing.BLOCKED

    def _blocked_in(self, thread: Path, call: str | None, arguments: list[int]) -> Doing:
        match call, arguments:
            case "read", [descriptor, *_] if self._has_input(thread, [descriptor]):
                return Doing.READING
            case "epoll", [descriptor, *_] if b" ino:%x " % self._inode in _read(f"{thread}/fdinfo/{descriptor}"):
                return Doing.POLLING
            case "poll", [address, count, *_] if count:
                polled = _read(f"{thread}/mem", address, min(count, _MAX_DESCRIPTORS) * _POLLED.size)
                descriptors = [descriptor for descriptor, *_ in _POLLED.iter_unpack(polled)]
                return Doing.POLLING if self._has_input(thread, descriptors) else Doing.BLOCKED
            case "select", [count, address, *_] if count and address:
                bits = int.from_bytes(_read(f"{thread}/mem", address, _MAX_DESCRIPTORS // 8), "little")
                descriptors = [each for each in range(min(count, _MAX_DESCRIPTORS)) if bits >> each & 1]
                return Doing.POLLING if self._has_input(thread, descriptors) else Doing.BLOCKED
            case "sleep" | "poll" | "select", _:
                return Doing.SLEEPING
            case "wait", _:
                return Doing.AWAITING_CHILD
        return Doing.BLOCKED if _CALLS else Doing.UNKNOWN

    def _has_input(self, thread: Path, descriptors: Iterable[int]) -> bool:
        for descriptor in descriptors:
            with suppress(FileNotFoundError):
                if str(Path(f"{thread}/fd/{descriptor}").readlink()) == f"pipe:[{self._inode}]":
                    return True
        return False


def _threads(processes: Iterable[Path]) -> Iterator[Path]:
    for process in processes:
        with suppress(OSError):
            yield from (process / "task").iterdir()


def _has_timer(process: Path) -> bool:
    """Whether it may be answering from a signal handler."""
    try:
        caught = _CAUGHT_SIGNALS.search(_read(f"{process}/status"))
        has_timers = (process / "timers").exists() and _read(f"{process}/timers")
    except OSError:
        return True
    return bool(not caught or int(caught[1], 16) >> (SIGALRM - 1) & 1 or has_timers)


def _read(path: str, offset: int = 0, size: int = _READ_BYTES) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.pread(descriptor, size, offset)
    finally:
        os.close(descriptor)
