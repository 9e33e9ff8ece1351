"""Process 1 of a run. The program cannot signal it, and when it exits the kernel kills all the others."""

import os
import resource
import select
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import Final

from . import kernel
from .messages import CONTINUE, ENDED, KILL, MOVE, READY, STARTED, STOP, STOPPED, Plan, receive, send
from .priority import leave_group
from .program import start_program

_EVERY_OTHER_PROCESS: Final = -1
_PAUSE_S: Final = 0.002
_TCP_BUFFER_BYTES: Final = b"4096 65536 212992"
"""The least, the first and the most. The most is as for other sockets, so that a count of sockets bounds memory."""


class Init:
    def __init__(self, link: socket.socket, plan: Plan, streams: list[int]) -> None:
        self._link, self._plan, self._streams = link, plan, streams
        self._is_stopped = False

    def run(self) -> None:
        self._get_ready()
        if not receive(self._link)[0]:
            return
        program, cannot_run, set_up_s = start_program(self._plan, self._streams)
        with suppress(ConnectionError):
            send(self._link, STARTED, cannot_run)
            self._serve(program)
        threads = len(_threads())
        _signal_all(signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
        with suppress(ChildProcessError):
            while True:
                os.wait()
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        send(self._link, ENDED, status, max(0, used.ru_utime + used.ru_stime - set_up_s), threads, _started())

    def _get_ready(self) -> None:
        leave_group(self._plan.niceness)
        kernel.forbid_inspection()
        kernel.mount_proc()
        for name in ("tcp_rmem", "tcp_wmem"):
            with suppress(FileNotFoundError, PermissionError):  # Not every kernel has them for each namespace.
                Path("/proc/sys/net/ipv4", name).write_bytes(_TCP_BUFFER_BYTES)
        kernel.make_proc_read_only()
        for device in Path("/dev").iterdir():  # They are the machine's own, so their times would outlast the run.
            if device.is_char_device() and not device.is_symlink():
                kernel.make_device_read_only(bytes(device))
        descriptors = [os.open(folder, os.O_RDONLY) for folder in ("/proc", *self._plan.writable)]
        if self._plan.address:
            descriptors.append(socket.create_server(tuple(self._plan.address)).detach())
        send(self._link, READY, descriptors=descriptors)
        for descriptor in descriptors:
            os.close(descriptor)

    def _serve(self, program: int) -> None:
        """Until the program's first process has exited, or is to be killed."""
        signals, alarm = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        link, is_pausing = self._link.fileno(), True
        while not _exited(os.P_PID, program):
            # A pause after each signal keeps a flood of them from making us busy on somebody else's core.
            signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGCHLD] * is_pausing)
            if is_pausing:
                _reap_orphans(program)
            ready, _, _ = select.select([link, signals], [], [], _PAUSE_S if is_pausing else None)
            if is_pausing := signals in ready:
                os.read(signals, select.PIPE_BUF)
            if link in ready:
                kind, *arguments = receive(self._link)[0] or [KILL]
                if kind == KILL:
                    _signal_all(signal.SIGKILL)
                    return
                self._handle(kind, *arguments)

    def _handle(self, kind: str, core: int = 0) -> None:
        if kind == STOP:
            self._is_stopped = True
            _signal_all(signal.SIGSTOP)
            send(self._link, STOPPED)
        elif kind == CONTINUE:
            self._is_stopped = False
            _signal_all(signal.SIGCONT)
        elif kind == MOVE:
            _signal_all(signal.SIGSTOP)  # Or a thread that starts meanwhile would stay on the old core.
            moved: set[int] = set()
            for _ in range(2):
                for thread in _threads() - moved:
                    moved.add(thread)
                    with suppress(ProcessLookupError):
                        os.sched_setaffinity(thread, {core})
            if not self._is_stopped:
                _signal_all(signal.SIGCONT)


def _exited(which: int, pid: int) -> int:
    """The id of a child that has exited, which is left to be waited for, or 0."""
    child = os.waitid(which, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    return child.si_pid if child else 0


def _reap_orphans(program: int) -> None:
    while (child := _exited(os.P_ALL, 0)) not in (0, program):
        os.waitpid(child, 0)


def _signal_all(number: int) -> None:
    assert os.getpid() == 1, "outside a namespace of its own, this would reach all of the user's processes"
    with suppress(ProcessLookupError):
        os.kill(_EVERY_OTHER_PROCESS, number)


def _started() -> int:
    """The last id that this namespace has given to a process or a thread, less our own."""
    return int(Path("/proc/loadavg").read_bytes().split()[-1]) - 1


def _threads() -> set[int]:
    threads: set[int] = set()
    for process in Path("/proc").iterdir():
        if process.name.isdigit() and process.name != "1":
            with suppress(OSError):
                threads.update(int(thread.name) for thread in (process / "task").iterdir())
    return threads
