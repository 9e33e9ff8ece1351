"""What benchmarks share: servers to measure, the bots that load them, and the meter."""

import json
import random
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from click import ClickException

from gamehall_bus.config.settings import HouseSettings
from gamehall_bus.process.startup import raise_descriptor_limit
from gamehall_clients.load.plan import ARRIVALS_PER_S
from gamehall_proto.protocols import PROTOCOLS

ROLES = {
    "gateway": "gateway",
    "gateway-worker": "gateway",
    "web-worker": "gateway",
    "referee": "referee",
    "matchmaker": "matchmaker",
    "recorder": "recorder",
}
"""Whom a process's own time is charged to, by the word in its command line."""
FLOORS_BOARD: dict[str, object] = {"corral.size": 30, "corral.knights": 4}
WITH_HOUSE: dict[str, object] = {"house.max_games": HouseSettings.model_fields["max_games"].default}
OWN_GAMEHALL: Sequence[str] = (sys.executable, "-m", "gamehall")
_QUIET = {"house.max_games": 0, "log.level": "error"}
START_TIMEOUT_S = 30
DESCRIPTORS = 20_000


class Server:
    process: psutil.Process

    def __init__(self, command: list[str], port: int, *, says_when_ready: bool = False) -> None:
        self.port = port
        self._command = command
        self._says_when_ready = says_when_ready

    def start(self) -> None:
        self._started = started = subprocess.Popen(self._command, stdout=subprocess.PIPE)
        self.process = psutil.Process(started.pid)
        if self._says_when_ready and started.stdout:
            started.stdout.readline()
        deadline = time.monotonic() + START_TIMEOUT_S
        while not _listening(self.port):
            if started.poll() is not None or time.monotonic() > deadline:
                raise ClickException(f"did not start: {' '.join(self._command)}")
            time.sleep(0.05)

    def stop(self) -> int:
        """Returns the exit status."""
        self._started.terminate()
        return self.wait()

    def wait(self) -> int:
        if self._started.returncode is None:
            self._started.communicate()
        return self._started.returncode

    def port_of(self, protocol: str) -> int:
        """Another port of the hall whose Corral port is `port`."""
        return self.port - PROTOCOLS["corral"].port_offset + PROTOCOLS[protocol].port_offset

    def cpu_s(self, *, by_process: bool = False) -> dict[str, float]:
        """CPU time so far: each role's in user space, and everyone's in the kernel. Or `by_process`, each role's."""
        spent: dict[str, float] = defaultdict(float)
        for process in (self.process, *self.process.children(recursive=True)):
            role = next((ROLES[word] for word in process.cmdline() if word in ROLES), "other")
            times = process.cpu_times()
            spent[role] += times.user
            spent[role if by_process else "kernel"] += times.system
        # Only referees die in a benchmark, and the supervisor inherits their time.
        times = self.process.cpu_times()
        spent["referee"] += times.children_user
        spent["referee" if by_process else "kernel"] += times.children_system
        return spent

    def memory_bytes(self, *, shared: bool = False) -> int:
        """Resident memory. Shared pages count by their share, or with `shared` in full."""
        processes = (self.process, *self.process.children(recursive=True))
        return sum(each.memory_info().rss if shared else each.memory_full_info().pss for each in processes)

    def cpu_s_since(self, before: Mapping[str, float], *, by_process: bool = False) -> dict[str, float]:
        return {part: spent_s - before.get(part, 0) for part, spent_s in self.cpu_s(by_process=by_process).items()}


@dataclass(frozen=True)
class Run:
    report: dict[str, float]
    """What corral_load.c printed."""
    cpu_s: dict[str, float]

    def us_per_move(self) -> dict[str, float]:
        return {part: spent_s / self.report["moves"] * 1e6 for part, spent_s in self.cpu_s.items()}


class Rig:
    def __init__(
        self, scratch: Path, rounds: int, charts: Path | None = None, gamehall: Sequence[str] = OWN_GAMEHALL
    ) -> None:
        self.gamehall = gamehall
        """The command that starts a hall. Its clients are always this installation's."""
        self.rounds = rounds
        self.charts = charts
        self._scratch = scratch
        raise_descriptor_limit()
        allowed, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(allowed, DESCRIPTORS),) * 2)

    def floor(self) -> AbstractContextManager[Server]:
        """The cheapest Corral server that the kernel allows."""
        port = _pick_base_port()
        return _running([self._compiled("floor"), str(port)], port)

    def hall(self, settings: Mapping[str, object]) -> AbstractContextManager[Server]:
        base_port = _pick_base_port()
        command = [*self.gamehall, "serve", f"--base-port={base_port}"]
        command.append(f"--data-dir={settings.get('data_dir') or tempfile.mkdtemp(dir=self._scratch)}")
        command.extend(f"--set={key}={value}" for key, value in {**_QUIET, **settings}.items())
        return _running(command, base_port + PROTOCOLS["corral"].port_offset, says_when_ready=True)

    def load(
        self,
        server: Server,
        *,
        bots: int,
        seconds: float,
        think_ms: int = 0,
        warm_up_s: float = 3,
        by_process: bool = False,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Run:
        """Have Corral bots play, and meter the server after the warm-up. Any error or drop spoils the run."""
        command = [self._compiled("corral_load"), *map(str, (server.port, bots, seconds, think_ms, warm_up_s))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as players:
            assert players.stdout
            players.stdout.readline()
            before = server.cpu_s(by_process=by_process)
            meanwhile()
            line = players.stdout.readline()
            spent = server.cpu_s_since(before, by_process=by_process)
        if players.returncode:
            raise ClickException(f"corral_load ended with status {players.returncode}")
        report = json.loads(line)
        if report["errors"] or report["drops"] or report["stalled"] or not report["moves"]:
            raise ClickException(f"the run was not clean: {report}")
        return Run(report, spent)

    def _compiled(self, name: str) -> str:
        program = self._scratch / name
        if not program.exists():
            if not shutil.which("cc"):
                raise ClickException("the benchmarks need a C compiler, as cc")
            subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_name(f"{name}.c")], check=True)
        return str(program)


def ramp_s(bots: int, think_ms: int) -> float:
    """How long bots take to arrive. That is two whole think times at least, or they would move in waves."""
    return max(2 * think_ms / 1000, bots / ARRIVALS_PER_S)


def _pick_base_port() -> int:
    return random.randrange(10_000, 30_000, 10)


@contextmanager
def _running(command: list[str], port: int, *, says_when_ready: bool = False) -> Iterator[Server]:
    server = Server(command, port, says_when_ready=says_when_ready)
    try:
        server.start()
        yield server
    finally:
        server.stop()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
