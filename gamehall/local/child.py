"""One supervised process, which is started again whenever it ends or hangs."""

import logging
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from gamehall_bus.config.settings import BusSettings
from gamehall_bus.errors import StartupError
from gamehall_bus.process import health
from gamehall_bus.process.supervised import Supervised
from gamehall_proto.restarts import Restarts

log = logging.getLogger(__name__)


def role_command(role: str) -> list[str]:
    # -P: a folder named like one of our packages in the working directory must not shadow it.
    return [sys.executable, "-P", "-m", "gamehall", role]


class Child:
    def __init__(
        self,
        role: str,
        bus: BusSettings,
        environment: Mapping[str, str],
        health_file: Path,
        holds: Sequence[int] = (),
        arguments: Sequence[str] = (),
    ) -> None:
        self.role = role
        self._bus = bus
        self._command = [*role_command(role), *arguments]
        self._environment = {**environment, health.VARIABLE: str(health_file)}
        self._health_file = health_file
        self._holds = holds
        self._restarts = Restarts(max_false_starts=1)
        self.awaits_restart = False
        self.current = self._start()

    def is_linked(self) -> bool:
        return self._health_file.exists()

    def keep_alive(self, *, is_on_trial: bool = False) -> None:
        """Raises `StartupError` if it exits with an error while it is on trial, since it would do so again."""
        if not self.awaits_restart:
            self.current.check()
            if (status := self.current.exit_status()) is None:
                return
            self.awaits_restart = True
            delay_s = self._restarts.ended(self._started_at, is_false_start=is_on_trial and status > 0)
            if self._restarts.is_hopeless:
                raise StartupError(f"the {self.role} could not start")
            log.warning("%s %s; restarting it in %.1f s", self.current, self.current.ending(), delay_s)
        if not self._restarts.wait_s:
            self.close()
            try:
                self.current, self.awaits_restart = self._start(), False
            except OSError as error:
                self._restarts.ended(self._started_at)
                log.warning("cannot start a %s, and will try again: %s", self.role, error.strerror)

    def close(self) -> None:
        self.current.close()
        self._remove_health_file()

    def _start(self) -> Supervised:
        self._remove_health_file()
        self._started_at = time.monotonic()
        return Supervised(self.role, self._command, self._bus, env=self._environment, pass_fds=self._holds)

    def _remove_health_file(self) -> None:
        with suppress(OSError):  # It matters only until the hall has opened.
            self._health_file.unlink()
