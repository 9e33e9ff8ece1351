"""What a process does before its event loop starts."""

import gc
import logging
import os
import resource
import secrets
import select
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from gamehall_bus.config.settings import LogSettings, Settings
from gamehall_bus.keys import read_secret, secret_path
from gamehall_bus.process import logs
from gamehall_bus.process.parent import STARTING, parent

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
DESCRIPTORS_IF_UNLIMITED = 10_240  # macOS reports no hard limit, yet may refuse more than this
GC_THRESHOLDS = (50_000, 1, 100)
"""A node sends no heartbeat while it collects, so all but a full collection must be short on a crowded machine too."""
RETRY_S = 0.05
PATIENCE_S = 2.0

log = logging.getLogger(__name__)

T = TypeVar("T")


def prepare(role: str, log_settings: LogSettings) -> str:
    """Set up logging, limits and the collector. Returns a `new_name`."""
    name = new_name(role)
    logs.configure(name, log_settings)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))
    os.umask(0o077)  # What a node or its recorder writes is private, even in a folder that is not.
    raise_descriptor_limit()
    # A full collection pauses every game, so it is made rare and spared all that was imported.
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    return name


def new_name(role: str) -> str:
    """No other start of a node shares it."""
    return f"{role}-{secrets.token_hex(6)}"


def raise_descriptor_limit() -> None:
    """As far as the kernel allows, which may be less than the hard limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = DESCRIPTORS_IF_UNLIMITED if hard == resource.RLIM_INFINITY else hard
    while wanted > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return
        wanted //= 2


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    """Block until `probe` finds something, since nodes start in any order. Exits if the parent stops or goes."""
    supervisor = parent()
    tries = 0
    while (found := probe()) is None:
        tries += 1
        if tries == round(PATIENCE_S / RETRY_S):
            log.warning("waiting for %s", what)
        if supervisor:
            supervisor.tell(STARTING)
        if select.select([supervisor.socket] if supervisor else [], [], [], RETRY_S)[0]:
            sys.exit(0)
    return found


def wait_for_secret(settings: Settings) -> bytes:
    path = secret_path(settings)
    return wait_for(f"the secret in {path}, which the matchmaker creates", lambda: read_secret(path))
