"""Things that go wrong with a hall's processes. Each returns once the hall has its processes back."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random

import psutil
from click import ClickException

from benchmarks.rig import FLOORS_BOARD, START_TIMEOUT_S, Rig, Server
from gamehall_clients.load import Plan
from gamehall_clients.load.background import BackgroundLoad, background_load

SETTINGS = {"gateways": 2, "referees": 2, **FLOORS_BOARD}
FREEZE_S = 10
_LONGEST_RUN_S = 7 * 24 * 3600


class Saboteur:
    def __init__(self, hall: Server, rng: Random) -> None:
        self._hall = hall
        self._rng = rng

    def kill_referee(self) -> None:
        with self._replacing("referee") as referees:
            self._rng.choice(referees).kill()

    def kill_all_referees(self) -> None:
        with self._replacing("referee") as referees:
            for referee in referees:
                referee.kill()

    def freeze_referee(self) -> None:
        referee = self._rng.choice(self._processes("referee"))
        referee.suspend()
        try:
            time.sleep(FREEZE_S)
        finally:
            referee.resume()

    def drain_referee(self) -> None:
        with self._replacing("referee") as referees:
            self._rng.choice(referees).terminate()

    def kill_matchmaker(self) -> None:
        with self._replacing("matchmaker") as [matchmaker]:
            matchmaker.kill()

    def kill_matchmaker_and_referee(self) -> None:
        with self._replacing("matchmaker") as [matchmaker]:
            matchmaker.kill()
            self.kill_referee()

    def kill_gateway_worker(self) -> None:
        with self._replacing("gateway-worker") as workers:
            self._rng.choice(workers).kill()

    @contextmanager
    def _replacing(self, role: str) -> Iterator[list[psutil.Process]]:
        before = self._processes(role)
        yield before
        deadline = time.monotonic() + START_TIMEOUT_S
        while (now := self._processes(role)) == before or len(now) < len(before):
            if time.monotonic() > deadline:
                raise ClickException(f"a {role} was not replaced")
            time.sleep(0.1)

    def _processes(self, role: str) -> list[psutil.Process]:
        found = []
        for process in self._hall.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if role in process.cmdline():
                    found.append(process)
        return sorted(found, key=lambda process: process.pid)


Fault = Callable[[Saboteur], None]


def name_of(fault: Fault) -> str:
    return fault.__name__.replace("_", " ")


@contextmanager
def busy_hall(rig: Rig, bots: int, rng: Random) -> Iterator[tuple[Saboteur, BackgroundLoad]]:
    with rig.hall(SETTINGS) as hall:
        # The ramp outlasts the start of the hall's processes, so the bots spread over all of them.
        plan = Plan(port=hall.port, bots=bots, think_ms=200, ramp_s=5, duration_s=_LONGEST_RUN_S)
        with background_load(plan) as load:
            yield Saboteur(hall, rng), load
