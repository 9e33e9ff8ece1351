"""A process that stands between us and one run of a program: `launcher OUTPUT FOLDER COMMAND...`.

It stores what the program prints. When the program exits, or on SIGTERM, or when we are gone, it ends every process
that the program started. On Linux it adopts orphans, so that includes those that left the process group.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamehall_clients.programs.output import Output
from gamehall_clients.programs.parent_pipe import VARIABLE, ParentPipe

_QUIT_S: Final = 2
_KILL_S: Final = 5
"""A process that has become another user's cannot be killed, so it is not waited for any longer."""
_KILL_INTERVAL_S: Final = 0.01
_READ_BYTES: Final = 1 << 16
_CANNOT_START: Final = 127
_PR_SET_CHILD_SUBREAPER: Final = 36


class _Launcher:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._statuses: dict[int, int] = {}
        self._printed, self._printing = os.pipe()
        self._signals, alarm = os.pipe()
        os.set_blocking(alarm, False)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def run(self, command: list[str], folder: str, parent_pipe: int) -> int:
        """Returns the program's exit status, as a shell gives it."""
        try:
            program = subprocess.Popen(
                command, cwd=folder, stdout=self._printing, stderr=self._printing, start_new_session=True
            )
        except OSError as error:
            self._output.note(f"cannot run {command[0]}: {error.strerror}")
            return _CANNOT_START
        while program.pid not in self._statuses and self._wait([parent_pipe], None):
            pass
        _signal_group(program.pid, signal.SIGTERM)
        deadline = time.monotonic() + _QUIT_S
        while program.pid not in self._statuses and (left_s := deadline - time.monotonic()) > 0:
            self._wait([], left_s)
        _signal_group(program.pid, signal.SIGKILL)
        self._kill_descendants()
        status = self._statuses.get(program.pid, -signal.SIGKILL)
        self._output.note(f"ended: {signal.strsignal(-status)}" if status < 0 else f"exited with status {status}")
        return 128 - status if status < 0 else status

    def _wait(self, parent_pipes: list[int], timeout_s: float | None) -> bool:
        """Wait for something to happen. False if it is a request to stop."""
        ready, _, _ = select.select([self._printed, self._signals, *parent_pipes], [], [], timeout_s)
        if self._printed in ready:
            self._output.write(os.read(self._printed, _READ_BYTES))
        signals = os.read(self._signals, _READ_BYTES) if self._signals in ready else b""
        self._reap()
        return signal.SIGTERM not in signals and set(ready).isdisjoint(parent_pipes)

    def _reap(self) -> bool:
        """Whether any child is still running."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self._statuses.setdefault(ended[0], os.waitstatus_to_exitcode(ended[1]))
        except ChildProcessError:
            return False
        return True

    def _kill_descendants(self) -> None:
        """Killing a child makes its children ours, so this goes down a generation at a time."""
        deadline = time.monotonic() + _KILL_S
        while self._reap() and time.monotonic() < deadline:
            for child in _children():
                with suppress(PermissionError):
                    os.kill(child, signal.SIGKILL)
            time.sleep(_KILL_INTERVAL_S)
        self._wait([], 0)


def _signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def _children() -> list[int]:
    children = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # It has just gone.
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(process.name))
    return children


def _main(output: str, folder: str, *command: str) -> int:
    parent_pipe = ParentPipe.inherited()
    assert parent_pipe is not None
    del os.environ[VARIABLE]
    return _Launcher(Output(Path(output))).run(list(command), folder, parent_pipe)


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
