"""Things that go wrong with a hall's processes. Each returns once the hall has its processes back."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import TypeVar

import psutil
from click import ClickException

from benchmarks.rig import FLOORS_BOARD, START_TIMEOUT_S, Rig, Server
from gamehall_clients.load import Plan
from gamehall_clients.load.background import BackgroundLoad, background_load

GATEWAYS = REFEREES = 2
SETTINGS = {"gateways": GATEWAYS, "referees": REFEREES, **FLOORS_BOARD}
LONGEST_RUN_S = 7 * 24 * 3600

T = TypeVar("T")


class FaultInjector:
    freeze_s = 10.0

    def __init__(self, hall: Server, rng: Random) -> None:
        self._hall = hall
        self._rng = rng

    def kill_referee(self) -> None:
        self._replace("referee", psutil.Process.kill)

    def kill_all_referees(self) -> None:
        with self._replacing("referee") as referees:
            for referee in referees:
                referee.kill()

    def freeze_referee(self) -> None:
        self._freeze("referee")

    def kill_matchmaker(self) -> None:
        self._replace("matchmaker", psutil.Process.kill)

    def kill_matchmaker_and_referee(self) -> None:
        with self._replacing("matchmaker") as [matchmaker]:
            matchmaker.kill()
            self.kill_referee()

    def kill_gateway_worker(self) -> None:
        self._replace("gateway-worker", psutil.Process.kill)

    def _freeze(self, role: str) -> None:
        victim = self._rng.choice(self._processes(role))
        victim.suspend()
        try:
            time.sleep(self.freeze_s)
        finally:
            with suppress(psutil.NoSuchProcess):
                victim.resume()

    def _replace(self, role: str, harm: Callable[[psutil.Process], None]) -> None:
        with self._replacing(role) as processes:
            harm(self._rng.choice(processes))

    @contextmanager
    def _replacing(self, role: str) -> Iterator[list[psutil.Process]]:
        before = wait_for(lambda: self._processes(role), f"a {role}")
        yield before
        wait_for(lambda: (now := self._processes(role)) != before and len(now) >= len(before), f"a new {role}")

    def _processes(self, role: str) -> list[psutil.Process]:
        found = []
        for process in self._hall.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if role in process.cmdline():
                    found.append(process)
        return sorted(found, key=lambda process: process.pid)


def wait_for(condition: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + START_TIMEOUT_S
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise ClickException(f"gave up waiting for {what}")
        time.sleep(0.1)
    return found


def name_of(fault: Callable[..., None]) -> str:
    return fault.__name__.replace("_", " ")


def corral_plan(hall: Server, bots: int) -> Plan:
    # The ramp outlasts the start of the hall's processes, so the bots spread over all of them.
    return Plan(port=hall.port, bots=bots, think_ms=200, ramp_s=5, duration_s=LONGEST_RUN_S)


@contextmanager
def busy_hall(rig: Rig, bots: int, rng: Random) -> Iterator[tuple[FaultInjector, BackgroundLoad]]:
    with rig.hall(SETTINGS) as hall, background_load(corral_plan(hall, bots)) as load:
        yield FaultInjector(hall, rng), load
