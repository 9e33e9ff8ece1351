"""Lowers a process's priority. Linux may share the CPU between sessions first, and only then by `nice`."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

_TRIES: Final = 10
_PAUSE_S: Final = 0.11
"""On the whole machine, ordinary users may change only ten sessions a second."""


def lower_priority(niceness: int) -> None:
    """Also that of its session, if it leads one. Threads that exist already keep theirs."""
    os.setpriority(os.PRIO_PROCESS, 0, niceness := max(niceness, os.getpriority(os.PRIO_PROCESS, 0)))
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            for _ in range(_TRIES):
                with suppress(BlockingIOError):
                    Path("/proc/self/autogroup").write_bytes(b"%d" % niceness)
                    return
                time.sleep(_PAUSE_S)


def leave_group(niceness: int) -> None:
    """Take no more signals that are sent to the parent's group. A new session would have the usual priority again."""
    if niceness:
        os.setpgid(0, 0)
    else:
        os.setsid()
