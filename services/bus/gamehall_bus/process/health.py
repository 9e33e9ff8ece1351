"""A process shows that it is ready by touching a file, which its supervisor, Docker or Kubernetes looks at.

A second file shows only that it is alive. A node that has lost the matchmaker is not ready, but must not be restarted.
"""

import asyncio
import logging
import os
import time
from pathlib import Path

from gamehall_bus.process.logs import Throttle

VARIABLE = "GAMEHALL_HEALTH_FILE"
ALIVE_VARIABLE = "GAMEHALL_ALIVE_FILE"
EVERY_S = 1.0

_trouble = Throttle(logging.getLogger(__name__))


class HealthFile:
    def __init__(self, variable: str = VARIABLE) -> None:
        self._path = Path(name) if (name := os.environ.get(variable)) else None
        self._due = 0.0

    def touch(self) -> None:
        """Does nothing if no file is named, or if it was touched just now."""
        if self._path and (now := time.monotonic()) >= self._due:
            self._due = now + EVERY_S / 2
            try:
                self._path.touch()
            except OSError as error:
                _trouble.warn("cannot touch the health file %s: %s", self._path, error.strerror)


def keep_alive_file_fresh() -> None:
    """From the event loop, if a file is named. Children will not touch it, so they cannot cover for this process."""
    if ALIVE_VARIABLE in os.environ:
        _touch_forever(HealthFile(ALIVE_VARIABLE))
        del os.environ[ALIVE_VARIABLE]


def _touch_forever(file: HealthFile) -> None:
    file.touch()
    asyncio.get_running_loop().call_later(EVERY_S, _touch_forever, file)
