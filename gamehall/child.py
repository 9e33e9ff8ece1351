"""One supervised process, which is started again whenever it ends."""

import logging
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from gamehall_bus import health
from gamehall_bus.lifeline import Lifeline

_FIRST_DELAY_S = 0.1
_MAX_DELAY_S = 10.0
_STEADY_S = 5.0
"""A process that lived this long was not in a crash loop, and is replaced at once."""

log = logging.getLogger(__name__)


def role_command(role: str) -> list[str]:
    # -P: a folder named like one of our packages in the working directory must not shadow it.
    return [sys.executable, "-P", "-m", "gamehall", role]


class Backoff:
    """How long to wait before starting a process again."""

    def __init__(self) -> None:
        self._delay_s = 0.0

    def delay_s(self, lived_s: float) -> float:
        self._delay_s = min(max(2 * self._delay_s, _FIRST_DELAY_S), _MAX_DELAY_S) if lived_s < _STEADY_S else 0
        return self._delay_s


class Child:
    def __init__(
        self, role: str, lifeline: Lifeline, variables: Mapping[str, str], health_file: Path, holds: Sequence[int] = ()
    ) -> None:
        self.role = role
        self._lifeline = lifeline
        self._environment = {**os.environ, **variables, health.VARIABLE: str(health_file)}
        self._health_file = health_file
        self._holds = holds
        self._backoff = Backoff()
        self._restart_at: float | None = None
        self._start()

    def is_linked(self) -> bool:
        return self._health_file.exists()

    def exit_status(self) -> int | None:
        """`None` while it runs; negative for a signal."""
        return self._process.poll()

    def keep_alive(self) -> None:
        now = time.monotonic()
        status = self.exit_status()
        if status is None:
            return
        if self._restart_at is None:
            delay_s = self._backoff.delay_s(now - self._started_at)
            self._restart_at = now + delay_s
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            log.warning("%s %d %s; restarting it in %.1f s", self.role, self._process.pid, cause, delay_s)
        if now >= self._restart_at:
            self._restart_at = None
            self._start()

    def ask_to_stop(self) -> None:
        self._process.terminate()
        self._process.send_signal(signal.SIGCONT)  # A stopped process handles no signal until it is woken.

    def kill(self) -> None:
        """End it now, if it still runs."""
        self._process.kill()
        self._process.wait()
        self._health_file.unlink(missing_ok=True)

    def _start(self) -> None:
        self._health_file.unlink(missing_ok=True)
        self._process = self._lifeline.spawn(role_command(self.role), env=self._environment, pass_fds=self._holds)
        self._started_at = time.monotonic()
