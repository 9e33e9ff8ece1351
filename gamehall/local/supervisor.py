"""Runs a whole hall on this machine: a matchmaker, referees, a gateway and the house, each its own process."""

import asyncio
import logging
import os
import signal
import time
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from gamehall.local.child import Child
from gamehall.local.own_runner import OwnRunner
from gamehall.local.reservations import LOOPBACK, check_client_ports, free_ports, lock_data_dir
from gamehall.options.settings import child_environment
from gamehall.stopping import NewLoop, run_until_stopped
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.files import make_private_folder
from gamehall_bus.process.startup import STOP_SIGNALS
from gamehall_bus.process.supervised import STOP_POLL_S, UncleanStop, check_every_s

_STOP_ORDER = ("runner", "gateway", "house", "referee", "matchmaker")
"""The runner gives its jobs back, then clients hear a goodbye, and the matchmaker is there to take the last results."""
_WITHOUT_RESULTS = ("runner", "house")
_RESTART_POLL_S = 0.1
_READY_POLL_S = 0.01
_ARENA_POLL_S = 0.25

_T = TypeVar("_T")

log = logging.getLogger(__name__)


class StoppedEarly(KeyboardInterrupt):
    """A signal to stop came before the hall was open."""


@contextmanager
def open_hall(settings: Settings, *, wait: bool = True) -> Iterator["Supervisor"]:
    """Start every process, wait until all are linked, and stop them at the end of the block.

    Without `wait`, the work that is given to `run` awaits `ready`, and can prepare itself first.
    Raises `StartupError` or `StoppedEarly` on the way in, and `UncleanStop` on the way out.
    """
    check_client_ports(settings)
    with ExitStack() as stack:
        lock = stack.enter_context(lock_data_dir(settings.data_dir))
        if "matchmaker" not in settings.bus.model_fields_set:
            [port] = stack.enter_context(free_ports(1, besides=settings.open_ports().values()))
            bus = settings.bus.model_copy(update={"matchmaker": f"{LOOPBACK}:{port}"})
            settings = settings.model_copy(update={"bus": bus})
        # The whole hall stops together, so no player has another gateway to go to.
        settings = settings.model_copy(update={"gateway": settings.gateway.model_copy(update={"finish_s": 0})})
        supervisor = Supervisor(settings)
        stack.callback(supervisor.stop)
        supervisor.start(lock)
        if wait:
            supervisor.wait_until_ready()
        yield supervisor


def house_port(settings: Settings) -> int | None:
    """Where the house players connect. `None` if the hall has none."""
    if not settings.house.max_games:
        return None
    if (port := settings.open_ports().get("json_lines")) is None:
        log.warning("there are no house players, because they need the JSON port and ports.json_lines is off")
    return port


def _first_of(error: BaseException) -> BaseException:
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


class Supervisor:
    """Replaces processes only during `watch` or `run`. At a second signal to stop, they wait for nothing more."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._check_every_s = check_every_s(settings.bus)
        self._children: list[Child] = []
        self._runner: OwnRunner | None = None
        self._health_dir = settings.data_dir.absolute() / "health"
        self._is_open = False
        self._stop_requests = 0
        self._signals: SimpleQueue[int] = SimpleQueue()
        for number in STOP_SIGNALS:
            signal.signal(number, self._request_stop)

    def start(self, lock: int) -> None:
        health_dir = self._health_dir
        try:
            make_private_folder(health_dir)
        except OSError as error:
            raise StartupError(f"cannot create {health_dir}: {error.strerror}") from None
        variables = {**os.environ, **child_environment(self._settings)}
        roles = ["gateway", "matchmaker", *["referee"] * self._settings.referees]
        if house_port(self._settings):
            roles.append("house")
        for number, role in enumerate(roles):
            # The matchmaker writes to the data folder, so the lock must last as long as it does, even if we are killed.
            holds = [lock] if role == "matchmaker" else []
            self._children.append(Child(role, self._settings.bus, variables, health_dir / f"{role}-{number}", holds))

    def add_runner(self) -> None:
        """It starts once the hall has an arena."""
        self._runner = OwnRunner(self._settings, self._health_dir / "runner")

    def wait_until_ready(self) -> None:
        while not self._stop_requests:
            if self._has_opened():
                return
            self._keep_alive()
            time.sleep(_READY_POLL_S)
        raise StoppedEarly

    async def ready(self) -> None:
        """As `wait_until_ready`, during `run`."""
        while not self._has_opened():
            await asyncio.sleep(_READY_POLL_S)

    def watch(self) -> None:
        """Keep the hall running until SIGINT or SIGTERM."""
        signal.signal(signal.SIGCHLD, lambda number, _: self._signals.put(number))
        while not self._stop_requests:
            self._keep_alive()
            with suppress(Empty):
                self._signals.get(timeout=self._rest_s())

    def run(self, work: Coroutine[Any, Any, _T], new_loop: NewLoop | None = None) -> _T:
        """Keep the hall running until the work is done, or is cancelled by a signal to stop.

        If the hall cannot be kept running, that error ends the work.
        """
        if self._stop_requests:
            work.close()
            raise StoppedEarly

        async def watch() -> None:
            while True:
                self._keep_alive()
                await asyncio.sleep(min(_RESTART_POLL_S, self._check_every_s))

        async def work_and_watch() -> _T:
            try:
                async with asyncio.TaskGroup() as tasks:
                    watching = tasks.create_task(watch())
                    result = await work
                    watching.cancel()
            except BaseExceptionGroup as errors:
                raise _first_of(errors) from None
            return result

        return run_until_stopped(work_and_watch(), new_loop)

    def stop(self) -> None:
        """Raises `UncleanStop`."""
        self._stop_requests = self._stop_requests or 1
        self._announce_stop()
        children = [child.current for child in self._everyone if not child.awaits_restart]
        while running := [child for child in children if child.exit_status() is None]:
            turn = min(_STOP_ORDER.index(child.role) for child in running)
            for child in running:
                if self._stop_requests > 1:
                    child.hurry()
                elif child.role == _STOP_ORDER[turn]:
                    child.stop()
                child.check()
            time.sleep(STOP_POLL_S)
        unclean = [child for child in children if child.role not in _WITHOUT_RESULTS and child.report_unclean_stop()]
        for each in self._everyone:
            each.close()
        if unclean:
            raise UncleanStop

    @property
    def _everyone(self) -> list[Child]:
        return [*self._children, self._runner.child] if self._runner and self._runner.child else self._children

    def _rest_s(self) -> float:
        if any(child.awaits_restart for child in self._everyone):
            return _RESTART_POLL_S
        if self._runner and self._runner.awaits_arena:
            return min(_ARENA_POLL_S, self._check_every_s)
        return self._check_every_s

    def _has_opened(self) -> bool:
        self._is_open = self._is_open or all(child.is_linked() for child in self._children)
        return self._is_open

    def _keep_alive(self) -> None:
        for child in self._children:
            if not self._stop_requests:
                child.keep_alive(is_on_trial=not self._is_open)
        if self._runner and not self._stop_requests:
            self._runner.keep_alive()

    def _announce_stop(self) -> None:
        for child in self._everyone:
            child.current.announce_stop()

    def _request_stop(self, number: int, _frame: object) -> None:
        self._stop_requests += 1
        self._signals.put(number)
        self._announce_stop()  # Here, since the work of `run` may take a while to end.
