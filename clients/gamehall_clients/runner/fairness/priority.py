"""Gives a sandboxed program the usual priority back."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def restore_priority(processes: Iterable[Path]) -> None:
    """`processes` are in a sandbox's own `/proc`. Only root may do this, and only its runs have a session each."""
    if os.geteuid() or not (namespaces := set(filter(None, map(_namespace, processes)))):
        return
    for process in Path("/proc").iterdir():
        if process.name.isdigit() and _namespace(process) in namespaces:
            with suppress(OSError):
                (process / "autogroup").write_bytes(b"0")
            with suppress(OSError):
                for thread in (process / "task").iterdir():
                    os.setpriority(os.PRIO_PROCESS, int(thread.name), 0)


def _namespace(process: Path) -> int:
    with suppress(OSError):
        return (process / "ns" / "pid").stat().st_ino
    return 0
