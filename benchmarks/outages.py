"""The faults that only `make chaos` uses: clean stops, hangs, and a database that fails."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from random import Random

import psutil
from click import ClickException

from benchmarks.faults import GATEWAYS, REFEREES, FaultInjector, wait_for
from benchmarks.rig import START_TIMEOUT_S, Server
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api

SHORT_WAITS = {"bus.hang_s": 4.5, "bus.drain_s": 2, "record.timeout_s": 2, "lobby.resume_grace_s": 1}
"""The hall's settings for these faults, so that a run has time for many."""
NODES = ("matchmaker", "gateway", "referee")
MAX_GAP_S = 0.5


class Outages(FaultInjector):
    freeze_s = 3.0
    """More than `bus.silence_s` and `record.timeout_s`, and less than `bus.hang_s`."""

    def __init__(self, hall: Server, rng: Random, database: Path) -> None:
        super().__init__(hall, rng)
        self._database = database
        self._node_count = GATEWAYS + REFEREES + 2  # With the web worker and the matchmaker.

    def stop_referee(self) -> None:
        self._replace("referee", psutil.Process.terminate)

    def stop_matchmaker(self) -> None:
        self._replace("matchmaker", psutil.Process.terminate)

    def stop_gateway_worker(self) -> None:
        self._replace("gateway-worker", psutil.Process.terminate)

    def stop_gateway(self) -> None:
        self._replace("gateway", psutil.Process.terminate)

    def stop_every_node_in_any_order(self) -> None:
        """None waits for the last to be back."""
        with ExitStack() as stack:
            nodes = [node for role in NODES for node in stack.enter_context(self._replacing(role))]
            for node in self._rng.sample(nodes, len(nodes)):
                node.terminate()
                time.sleep(self._rng.uniform(0, MAX_GAP_S))
            wait_for(lambda: not any(node.is_running() for node in nodes), "every node to stop")

    def roll_a_restart(self) -> None:
        """Each node is replaced before the next one stops."""
        nodes = [(role, node) for role in NODES for node in self._processes(role)]
        for role, node in self._rng.sample(nodes, len(nodes)):
            with self._replacing(role):
                node.terminate()

    def restart_hall(self) -> None:
        self.stop_hall()
        self._hall.start()

    def restart_hall_as_systemd_does(self) -> None:
        for process in (self._hall.process, *self._hall.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        _expect_clean(self._hall.wait())
        self._hall.start()

    def restart_hall_with_frozen_matchmaker(self) -> None:
        self._processes("matchmaker")[0].suspend()
        time.sleep(self.freeze_s)
        self.restart_hall()

    def restart_hall_with_locked_database(self) -> None:
        with self._locked_database():
            time.sleep(MAX_GAP_S)
            self.stop_hall()
        self._hall.start()

    def freeze_matchmaker(self) -> None:
        self._freeze("matchmaker")

    def hang_matchmaker(self) -> None:
        self._replace("matchmaker", psutil.Process.suspend)

    def hang_referee(self) -> None:
        self._replace("referee", psutil.Process.suspend)

    def hang_gateway_worker(self) -> None:
        self._replace("gateway-worker", psutil.Process.suspend)

    def lock_database(self) -> None:
        with self._locked_database():
            time.sleep(self.freeze_s)

    def kill_recorder(self) -> None:
        self._replace("recorder", psutil.Process.kill)

    def hang_recorder(self) -> None:
        self._replace("recorder", psutil.Process.suspend)

    def wait_until_whole(self) -> None:
        """A process that is still starting would be no fair victim."""
        wait_for(lambda: self._count_nodes() == self._node_count, "every node to join")

    def stop_hall(self) -> None:
        _expect_clean(self._hall.stop())

    def _count_nodes(self) -> int:
        with suppress(ClientError):
            return len(Api("127.0.0.1", self._hall.port_of("web")).get("/api/status")["nodes"])
        return 0

    @contextmanager
    def _locked_database(self) -> Iterator[None]:
        with closing(sqlite3.connect(self._database, START_TIMEOUT_S, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield


def _expect_clean(status: int) -> None:
    if status:
        raise ClickException(f"the hall stopped with status {status}")
