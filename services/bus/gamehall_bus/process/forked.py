"""A child that is a copy of this process, with as much of `subprocess.Popen` as a supervisor uses. Only for Linux.

It shares the memory of all that has been imported, and is running within milliseconds. The parent must have no threads.
Its event loop and other objects stay in the child, unused and never finalised, since the child never returns.
"""

import gc
import logging
import os
import signal
import stat
import subprocess
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final, NoReturn

from gamehall_bus.process.parent import parent
from gamehall_bus.process.startup import STOP_SIGNALS
from gamehall_proto.errors import ExplainedError

WAIT_POLL_S: Final = 0.01

log = logging.getLogger(__name__)


class ForkedProcess:
    def __init__(self, name: str, main: Callable[[], None], env: Mapping[str, str], sockets: Collection[int]) -> None:
        """Run `main` in a new session, with these variables added and no other socket. `top` shows the name."""
        self.returncode: int | None = None
        self._name = name
        # Until the child has dropped the parent's handlers, a signal to it would be passed on to the parent's loop.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self.pid = os.fork()
            if not self.pid:
                _live(name, main, env, sockets)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def poll(self) -> int | None:
        if self.returncode is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if pid else None
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        began = time.monotonic()
        while (status := self.poll()) is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self._name, timeout)
            time.sleep(WAIT_POLL_S)
        return status

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)


def _live(name: str, main: Callable[[], None], env: Mapping[str, str], sockets: Collection[int]) -> NoReturn:
    status = 1
    try:
        _leave_parent(name, env, sockets)
        main()
        status = 0
    except SystemExit as leaving:
        status = 1 if leaving.code else 0
    except ExplainedError as error:
        log.error("%s", error)
    except BaseException:
        log.exception("%s has failed", name)
    finally:
        os._exit(status)


def _leave_parent(name: str, env: Mapping[str, str], sockets: Collection[int]) -> None:
    gc.freeze()  # To collect one of the parent's sockets would close whatever has its descriptor by then.
    os.setsid()
    with suppress(OSError):  # A Python that has been given capabilities may not.
        Path("/proc/self/comm").write_text(name)
    os.environ.update(env)
    parent.cache_clear()
    signal.set_wakeup_fd(-1)
    # Only sockets, whose peers must see them close. libuv goes on using a pipe of its own.
    for descriptor in [int(path.name) for path in Path("/proc/self/fd").iterdir()]:
        with suppress(OSError):
            if descriptor > 2 and descriptor not in sockets and stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.close(descriptor)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
