"""Logging to standard error, one line an event."""

import logging
import time

REPEAT_AFTER_S = 30.0


class _LineFormatter(logging.Formatter):
    """Escapes what is not printable, so that a user's text can forge no line and steer no terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        line = super().formatMessage(record)
        return line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def configure(name: str) -> None:
    """Send this process's log to standard error, each line marked with the process's name."""
    handler = logging.StreamHandler()
    handler.setFormatter(_LineFormatter(f"%(asctime)s %(levelname)s {name}: %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)


class Throttle:
    """Warns of each kind of recurring trouble at most once in `REPEAT_AFTER_S`."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._quiet_until: dict[str, float] = {}

    def warn(self, template: str, *arguments: object) -> None:
        now = time.monotonic()
        if now >= self._quiet_until.get(template, now):
            self._quiet_until[template] = now + REPEAT_AFTER_S
            self._log.warning(template, *arguments)
