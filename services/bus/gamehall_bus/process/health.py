"""A process shows that it is ready by touching a file, which its supervisor or Docker looks at."""

import logging
import os
import time
from pathlib import Path

from gamehall_bus.process.logs import Throttle

VARIABLE = "GAMEHALL_HEALTH_FILE"
EVERY_S = 1.0

_trouble = Throttle(logging.getLogger(__name__))


class HealthFile:
    def __init__(self) -> None:
        self._path = Path(name) if (name := os.environ.get(VARIABLE)) else None
        self._due = 0.0

    def touch(self) -> None:
        """Does nothing if no file is named, or if it was touched just now."""
        if self._path and (now := time.monotonic()) >= self._due:
            self._due = now + EVERY_S / 2
            try:
                self._path.touch()
            except OSError as error:
                _trouble.warn("cannot touch the health file %s: %s", self._path, error.strerror)
