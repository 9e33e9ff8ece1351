"""One supervised process, which is started again whenever it ends or hangs."""

import logging
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from gamehall_bus.config.settings import BusSettings
from gamehall_bus.process import health
from gamehall_bus.process.supervised import Supervised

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
        self, role: str, bus: BusSettings, variables: Mapping[str, str], health_file: Path, holds: Sequence[int] = ()
    ) -> None:
        self.role = role
        self._bus = bus
        self._environment = {**os.environ, **variables, health.VARIABLE: str(health_file)}
        self._health_file = health_file
        self._holds = holds
        self._backoff = Backoff()
        self._restart_at: float | None = None
        self.current = self._start()

    @property
    def awaits_restart(self) -> bool:
        return self._restart_at is not None

    def is_linked(self) -> bool:
        return self._health_file.exists()

    def keep_alive(self) -> None:
        self.current.check()
        if self.current.exit_status() is None:
            return
        now = time.monotonic()
        if self._restart_at is None:
            delay_s = self._backoff.delay_s(now - self._started_at)
            self._restart_at = now + delay_s
            log.warning("%s %s; restarting it in %.1f s", self.current, self.current.ending(), delay_s)
        if now >= self._restart_at:
            self.close()
            try:
                self.current, self._restart_at = self._start(), None
            except OSError as error:
                self._restart_at = now + self._backoff.delay_s(0)
                log.warning("cannot start a %s, and will try again: %s", self.role, error.strerror)

    def close(self) -> None:
        self.current.close()
        self._remove_health_file()

    def _start(self) -> Supervised:
        self._remove_health_file()
        self._started_at = time.monotonic()
        return Supervised(self.role, role_command(self.role), self._bus, env=self._environment, pass_fds=self._holds)

    def _remove_health_file(self) -> None:
        with suppress(OSError):  # It matters only until the hall has opened.
            self._health_file.unlink()
