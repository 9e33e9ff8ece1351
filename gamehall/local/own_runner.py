"""The runner that `serve` starts once its hall has an arena, or a match whose programs were sent to it."""

import logging
import os
from pathlib import Path
from typing import Final

from gamehall.local.child import Child
from gamehall.local.reservations import reachable
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError

_VARIABLES: Final = ("HOME", "LANG", "LD_LIBRARY_PATH", "PATH", "TMPDIR", "TZ")
_VARIABLE_PREFIXES: Final = ("LC_", "PYTHON")
"""The runner gets no other variable, since any might hold a secret, as PGPASSWORD does."""

log = logging.getLogger(__name__)


class OwnRunner:
    """One that cannot start is not tried again, so that its advice is in the log once. The hall goes on without it."""

    def __init__(self, settings: Settings, health_file: Path) -> None:
        self._settings, self._health_file = settings, health_file
        self._has_run = False
        self.awaits_arena = True
        self.child: Child | None = None

    def keep_alive(self) -> None:
        try:
            if self.child:
                self.child.current.check()
                self._has_run |= self.child.current.has_run
                self.child.keep_alive(is_on_trial=not self._has_run)
            elif self.awaits_arena and self._settings.runner_token_path.exists():
                self.awaits_arena = False
                arguments = runner_arguments(self._settings)
                self.child = Child("runner", self._settings.bus, _environment(), self._health_file, (), arguments)
        except (StartupError, OSError) as error:
            log.error("the hall has no runner of its own until it is restarted, because %s", error)
            if self.child:
                self.child.close()
                self.child = None


def runner_arguments(settings: Settings) -> list[str]:
    """Raises `StartupError`."""
    ports = settings.open_ports()
    for protocol in ("web", "json_lines"):
        if protocol not in ports:
            raise StartupError(f"a runner needs ports.{protocol}, which is off")
    flags = [
        ("host", reachable(settings.host_of("web"))),
        ("port", ports["web"]),
        ("json-host", reachable(settings.host_of("json_lines"))),
        ("json-port", ports["json_lines"]),
        ("pin", settings.tls.certificate_file),
        ("token-file", settings.runner_token_path.absolute()),
        ("cores", settings.runners.cores),
        *(("share", path) for path in settings.runners.share),
        *(("hide", path) for path in _private_paths(settings)),
        ("log-level", settings.log.level),
        ("log-format", settings.log.format),
    ]
    return [f"--{flag}={value}" for flag, value in flags if value]


def _private_paths(settings: Settings) -> list[Path | None]:
    key_file = settings.tls.key_file or settings.tls.certificate_file
    others = [settings.bus.secret_file, settings.record.spool_dir, settings.access.metrics_token_file]
    return [settings.data_dir, key_file, *others]


def _environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key in _VARIABLES or key.startswith(_VARIABLE_PREFIXES)}
