"""A child process that is killed if it hangs, and is stopped by orders. `parent.py` has the child's end."""

import logging
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Final

from gamehall_bus.config.settings import BusSettings
from gamehall_bus.process import parent
from gamehall_bus.process.forked import ForkedProcess
from gamehall_proto.errors import ExplainedError

CHECKS_PER_HANG: Final = 8
START_S: Final = 180.0
"""A start may take this long, since imports, a busy disk or a name server can hold it up."""
STOP_MARGIN_S: Final = 3.0
STOP_POLL_S: Final = 0.01

log = logging.getLogger(__name__)


class UncleanStop(ExplainedError):
    """A process that may have held results failed, or had to be killed, while it stopped."""

    def __init__(self) -> None:
        super().__init__("not every process stopped cleanly, so results may be lost; the log says more")


def check_every_s(bus: BusSettings) -> float:
    return bus.hang_s / CHECKS_PER_HANG


class Supervised:
    """Call `check` every `check_every_s` or more often.

    Time is counted check by check, and no gap counts for more than that. So a pause of the whole machine, or of the
    parent, is never taken for the child's silence.
    """

    def __init__(
        self,
        role: str,
        command: Sequence[str] | Callable[[], None],
        bus: BusSettings,
        *,
        env: Mapping[str, str] | None = None,
        pass_fds: Sequence[int] = (),
        finish_s: float = 0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """A `command` that is a function runs in a `ForkedProcess`, which has this process's environment.

        `finish_s` is how long it may go on working once it has been told to stop.
        """
        self.role = role
        self._bus = bus
        self._stop_s = finish_s + bus.drain_s + STOP_MARGIN_S
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        with theirs:
            variables = {parent.VARIABLE: f"{theirs.fileno()} {check_every_s(bus)}"}
            descriptors = theirs.fileno(), *pass_fds
            # In a session of its own, so that a terminal's Ctrl-C reaches only the parent.
            self.process: subprocess.Popen[bytes] | ForkedProcess
            if callable(command):
                self.process = ForkedProcess(role.replace(" ", "-"), command, variables, descriptors)
            else:
                self.process = subprocess.Popen(
                    command,
                    env={**(os.environ if env is None else env), **variables},
                    pass_fds=descriptors,
                    stdin=subprocess.DEVNULL,
                    start_new_session=True,
                )
        self.has_run = False
        """Its event loop has begun. Until then it holds no result."""
        self._clock = clock
        self._checked_at = clock()
        self._now = self._heard_at = 0.0
        self._stop_at: float | None = None
        self._leave_at: float | None = None
        self._is_killed = False

    def __str__(self) -> str:
        return f"{self.role} {self.process.pid}"

    def exit_status(self) -> int | None:
        """`None` while it runs; negative for a signal."""
        return self.process.poll()

    def ending(self) -> str:
        status = self.process.wait()
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def check(self) -> None:
        """Kill it if it hangs, and hurry it if its stop is overdue."""
        checked_at, self._checked_at = self._checked_at, self._clock()
        self._now += min(max(self._checked_at - checked_at, 0), check_every_s(self._bus))
        self._listen()
        if self._is_killed or self.exit_status() is not None:
            return
        hang_s = self._bus.hang_s
        patience_s = hang_s if self.has_run or self._stop_at is not None else max(hang_s, START_S)
        if self._now - self._heard_at > patience_s:
            self._kill(f"has hung for {patience_s:g} s")
        elif self._leave_at is not None and self._now - self._leave_at > 2 * hang_s:  # It may have children that hang.
            self._kill("did not stop in time")
        elif self._stop_at is not None and self._now - self._stop_at > self._stop_s:
            self.hurry()

    def announce_stop(self) -> None:
        """Others stop first, and may need this one: it is woken, and takes no signal as a reason to go before them."""
        self._order(parent.WAIT)

    def stop(self) -> None:
        if self._stop_at is None:
            self._stop_at = self._now
            self._order(parent.STOP)
            self.process.terminate()  # One that is still starting reads no orders.

    def hurry(self) -> None:
        self.stop()
        if self._leave_at is None:
            self._leave_at = self._now
            self._order(parent.LEAVE)

    def report_unclean_stop(self) -> bool:
        """Once it has stopped: whether results may have gone with it, in which case this logs an error."""
        self._listen()
        if is_unclean := self.has_run and self.exit_status() != 0:
            log.error("%s %s while it stopped, so results may be lost", self, self.ending())
        return is_unclean

    def close(self) -> None:
        """If it still runs, it takes this for the death of its parent."""
        self._socket.close()

    def _listen(self) -> None:
        with suppress(OSError):
            while signs := self._socket.recv(4096):
                self._heard_at = self._now
                self.has_run |= parent.RUNNING in signs

    def _order(self, order: bytes) -> None:
        with suppress(OSError):
            self._socket.send(order)
        self.process.send_signal(signal.SIGCONT)

    def _kill(self, cause: str) -> None:
        log.error("%s %s; killing it", self, cause)
        self._is_killed = True
        self.process.kill()
