"""Runs a whole hall on this machine: a matchmaker, referees, a gateway and the house, each its own process."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from queue import Empty, SimpleQueue

from gamehall.child import Child
from gamehall.claims import check_client_ports, claim_data_dir, reserve_port
from gamehall.options import bequest
from gamehall_bus.errors import StartupError
from gamehall_bus.lifeline import Lifeline
from gamehall_bus.settings import Settings

_STOP_ORDER = ("gateway", "house", "referee", "matchmaker")
"""Clients hear a goodbye first, and the matchmaker is there to take the last results."""
_STOP_MARGIN_S = 5.0
_WATCH_INTERVAL_S = 1.0
_BACKOFF_INTERVAL_S = 0.1
_WAIT_INTERVAL_S = 0.01

log = logging.getLogger(__name__)


def run_hall(settings: Settings, on_ready: Callable[[], None]) -> None:
    """Block until SIGINT or SIGTERM, then stop every process; a second signal stops them without draining."""
    with started_hall(settings) as supervisor:
        if supervisor.wait_until_ready():
            on_ready()
            supervisor.watch()


@contextmanager
def started_hall(settings: Settings) -> Iterator["Supervisor"]:
    """Start every process, and stop them at the end of the block."""
    check_client_ports(settings)
    with ExitStack() as stack:
        lock = stack.enter_context(claim_data_dir(settings.data_dir))
        if "matchmaker" not in settings.bus.model_fields_set:
            host, port = stack.enter_context(reserve_port("127.0.0.1", 0)).getsockname()
            bus = settings.bus.model_copy(update={"matchmaker": f"{host}:{port}"})
            settings = settings.model_copy(update={"bus": bus})
        supervisor = Supervisor(settings, stack.enter_context(closing(Lifeline())))
        stack.callback(supervisor.stop)
        supervisor.start(lock)
        yield supervisor


def reachable(host: str) -> str:
    """An address at which this machine reaches whatever listens on that interface."""
    return {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def house_port(settings: Settings) -> int | None:
    """Where the house players connect. `None` if the hall has none."""
    if not settings.house.max_games:
        return None
    if (port := settings.open_ports().get("json_lines")) is None:
        log.warning("there are no house players, because they need the JSON port and ports.json_lines is off")
    return port


class Supervisor:
    def __init__(self, settings: Settings, lifeline: Lifeline) -> None:
        self._settings = settings
        self._lifeline = lifeline
        self._children: list[Child] = []
        self._stop_requests = 0
        self._signals: SimpleQueue[int] = SimpleQueue()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._request_stop)

    def start(self, lock: int) -> None:
        health_dir = self._settings.data_dir.absolute() / "health"
        health_dir.mkdir(exist_ok=True)
        variables = bequest(self._settings)
        roles = ["gateway", "matchmaker", *["referee"] * self._settings.referees]
        if house_port(self._settings):
            roles.append("house")
        for number, role in enumerate(roles):
            # The matchmaker writes to the data folder, so the lock must last as long as it does, even if we are killed.
            holds = [lock] if role == "matchmaker" else []
            self._children.append(Child(role, self._lifeline, variables, health_dir / f"{role}-{number}", holds))

    def wait_until_ready(self) -> bool:
        """False if asked to stop first. A child that gives up this early would do so again, so that is an error."""
        while not self._stop_requests:
            if all(child.is_linked() for child in self._children):
                return True
            for child in self._children:
                if (child.exit_status() or 0) > 0:
                    raise StartupError(f"the {child.role} could not start")
                child.keep_alive()
            time.sleep(_WAIT_INTERVAL_S)
        return False

    def watch(self) -> None:
        signal.signal(signal.SIGCHLD, lambda number, _: self._signals.put(number))
        while not self._stop_requests:
            self.keep_alive()
            all_run = all(child.exit_status() is None for child in self._children)
            with suppress(Empty):
                self._signals.get(timeout=_WATCH_INTERVAL_S if all_run else _BACKOFF_INTERVAL_S)

    def keep_alive(self) -> None:
        for child in self._children:
            child.keep_alive()

    def stop(self) -> None:
        for role in _STOP_ORDER:
            self._stop_together([child for child in self._children if child.role == role])

    def _stop_together(self, children: list[Child]) -> None:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + self._settings.bus.drain_s + _STOP_MARGIN_S
        for child in children:
            while child.exit_status() is None and self._stop_requests < 2:
                if time.monotonic() > deadline:
                    log.warning("a %s did not stop in time; killing it", child.role)
                    break
                time.sleep(_WAIT_INTERVAL_S)
            child.kill()

    def _request_stop(self, number: int, _frame: object) -> None:
        self._stop_requests += 1
        self._signals.put(number)
