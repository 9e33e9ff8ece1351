"""Logging to standard error, one line an event."""

import json
import logging
import time
from datetime import UTC, datetime

from gamehall_bus.config.settings import LogSettings
from gamehall_proto.escapes import fully_escaped

REPEAT_AFTER_S = 30.0


class _LineFormatter(logging.Formatter):
    """Escapes what is not printable, so that a user's text can forge no line and steer no terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return fully_escaped(super().formatMessage(record))


class _JsonFormatter(logging.Formatter):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def format(self, record: logging.LogRecord) -> str:
        event = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "node": self._name,
            "message": record.getMessage(),
            "games": getattr(record, "games", None),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({key: value for key, value in event.items() if value is not None})


def configure(name: str, settings: LogSettings) -> None:
    """Send this process's log to standard error, each line marked with the process's name."""
    handler = logging.StreamHandler()
    text = _LineFormatter(f"%(asctime)s %(levelname)s {name}: %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter(name) if settings.format == "json" else text)
    logging.basicConfig(level=settings.level.upper(), handlers=[handler], force=True)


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
