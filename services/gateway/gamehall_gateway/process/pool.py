"""A gateway: holds the client ports, and runs as many workers as its clients need descriptors.

The workers inherit the listening sockets, so a newcomer waits in the backlog while one is started or
replaced. Each has a socket pair for `pool_link.py`, whose closing also shows that it is gone. `sizing.py` decides
when one is added or retired. The web port has one worker to itself. A worker that hangs is killed, and so replaced.
"""

import asyncio
import logging
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import uvloop

from gamehall_bus import addresses
from gamehall_bus.config.settings import Settings
from gamehall_bus.keys import read_secret, secret_path
from gamehall_bus.process import health, startup
from gamehall_bus.process.logs import Throttle
from gamehall_bus.process.stopping import on_stop_request
from gamehall_bus.process.supervised import STOP_POLL_S, Supervised, UncleanStop, check_every_s
from gamehall_gateway.net.connections import Connections
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.process import shared_ports
from gamehall_gateway.process.admission import Admission, refuse
from gamehall_gateway.process.listeners import Listeners
from gamehall_gateway.process.pool_link import LEAVING, ORDER, REPORT, receive_last
from gamehall_gateway.process.ports import Port, as_arguments, open_ports
from gamehall_gateway.process.preflight import check_files
from gamehall_gateway.process.sizing import Sizing, WorkerState
from gamehall_proto.restarts import Restarts

HALL_FULL = "the hall is full; try again later"
MAX_RESTART_DELAY_S = 1.0
"""Short, because newcomers wait in the backlog meanwhile."""
EXIT_S = 2.0
EXIT_POLL_S = 0.1

log = logging.getLogger(__name__)
_trouble = Throttle(log)


@dataclass(frozen=True)
class WorkerCommands:
    """The ways to start a worker. Each is given the worker's arguments."""

    worker: list[str]
    """It must lead to `worker.run`."""
    run_worker: Callable[[list[str]], None]
    """The same, in this process."""
    web_worker: list[str]
    """It must lead to `web.worker.run`."""


def run(settings: Settings, commands: WorkerCommands) -> None:
    """Serve until told to stop. Raises `UncleanStop`."""
    startup.prepare("pool", settings.log)
    # What would stop every worker is reported once, here.
    addresses.split(settings.bus.matchmaker)
    read_secret(secret_path(settings))
    check_files(settings)
    holder, shared = shared_ports.borrow(path) if (path := settings.gateway.shared_ports) else (None, [])
    ports = [*open_ports(settings), *shared]

    async def serve() -> None:
        await _Pool(settings, commands, ports).run(holder)

    uvloop.run(serve())


@dataclass(eq=False)
class _Worker(WorkerState):
    child: Supervised
    link: socket.socket
    started_at: float = field(default_factory=time.monotonic)
    order: bytes = ORDER.pack(True, 1)
    """The last that it was sent. A worker begins as though it had this one."""


class _Pool:
    def __init__(self, settings: Settings, commands: WorkerCommands, ports: list[Port]) -> None:
        self._settings = settings
        self._commands = commands
        self._web_ports = [port for port in ports if port.protocol == "web"]
        self._web_worker: _Worker | None = None
        self._game_ports = [port for port in ports if port.protocol != "web"]
        self._workers: list[_Worker] = []
        """Oldest first."""
        self._review: asyncio.TimerHandle | None = None
        self._restarts = Restarts(max_delay_s=MAX_RESTART_DELAY_S)
        self._stopping = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        connections = Connections(
            settings.gateway.max_unsent_bytes,
            lambda: None,
            on_departure=lambda gone: self._listeners.on_departure(gone),
        )
        self._listeners: Listeners = Listeners(self._game_ports, connections, Admission(settings, self._refuse))
        self._sizing = Sizing(
            min_workers=settings.gateways,
            max_workers=settings.gateway.max_workers,
            capacity=connections.capacity,
            retire_after_s=settings.gateway.retire_after_s,
        )

    async def run(self, holder: socket.socket | None) -> None:
        """`holder` is the link to the process that has lent some of the ports."""
        on_stop_request(self._stop, self._hurry)
        if holder:
            self._loop.add_reader(holder.fileno(), self._hear_holder, holder)
        self._adjust()
        self._watch()
        await self._stopping.wait()
        children = self._children()
        while any(child.exit_status() is None for child in children):
            await asyncio.sleep(STOP_POLL_S)
        if [child for child in children if child.report_unclean_stop()]:
            raise UncleanStop

    def _children(self) -> list[Supervised]:
        return [worker.child for worker in (*self._workers, self._web_worker) if worker]

    def _watch(self) -> None:
        for child in self._children():
            child.check()
        self._loop.call_later(check_every_s(self._settings.bus), self._watch)

    def _hear_holder(self, holder: socket.socket) -> None:
        self._stop()
        if not receive_last(holder, len(shared_ports.PLEASE_STOP)):
            self._hurry()
            self._loop.remove_reader(holder.fileno())
            log.warning("stopping at once, since the container that held the published ports is gone")

    def _stop(self) -> None:
        self._stopping.set()
        self._listeners.close()
        for port in self._web_ports:
            port.listener.close()
        for child in self._children():
            child.stop()

    def _hurry(self) -> None:
        for child in self._children():
            child.hurry()

    def _adjust(self) -> None:
        if self._stopping.is_set():
            return
        self._choose_serving()
        while self._sizing.needs_worker(self._workers) or (self._web_ports and not self._web_worker):
            if wait_s := self._restarts.wait_s:
                self._loop.call_later(wait_s, self._adjust)
                break
            try:
                if self._sizing.needs_worker(self._workers):
                    self._start_worker()
                else:
                    self._start_web_worker()
            except OSError as error:
                _trouble.warn("cannot start a worker: %s", error)
                self._restarts.ended(time.monotonic())
        self._send_orders()
        self._listeners.set_open(self._sizing.is_full(self._workers))

    def _send_orders(self) -> None:
        serving = sum(worker.serving for worker in self._workers)
        for worker in self._workers:
            if worker.order != (order := ORDER.pack(worker.serving, serving)):
                worker.order = order
                with suppress(OSError):  # It has died, or will be killed for hanging.
                    worker.link.send(order, socket.MSG_DONTWAIT)

    def _choose_serving(self) -> None:
        now = time.monotonic()
        serving = self._sizing.choose(self._workers, now)
        for worker in self._workers:
            if worker.serving != (worker in serving):
                worker.serving = not worker.serving
                change = "accepts clients again" if worker.serving else "is retiring"
                log.info("%s %s; clients connected to it: %d", worker.child, change, worker.clients)
        if self._review:
            self._review.cancel()
        review_at = self._sizing.review_at
        self._review = None if review_at is None else self._loop.call_later(review_at - now, self._adjust)

    def _start_worker(self) -> None:
        """A burst may need dozens. Forked, each is there at once, and shares what would be half of its memory."""
        is_extra = sum(worker.serving for worker in self._workers) >= self._settings.gateways
        start = self._commands.run_worker if is_extra and sys.platform == "linux" else self._commands.worker
        self._workers.append(self._spawn("gateway worker", start, self._game_ports))
        if is_extra:
            log.info("started worker %d, since the others are near their descriptor limit", len(self._workers))

    def _start_web_worker(self) -> None:
        # The health file speaks for the workers that seat players, and this one must not cover for them.
        env = {name: value for name, value in os.environ.items() if name != health.VARIABLE}
        self._web_worker = self._spawn("web worker", self._commands.web_worker, self._web_ports, env)

    def _spawn(
        self,
        role: str,
        start: list[str] | Callable[[list[str]], None],
        ports: list[Port],
        env: dict[str, str] | None = None,
    ) -> _Worker:
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = as_arguments(theirs, ports)
            descriptors = [theirs.fileno(), *(port.listener.fileno() for port in ports)]
            bus, finish_s = self._settings.bus, self._settings.gateway.finish_s
            command = partial(start, arguments) if callable(start) else [*start, *arguments]
            worker = _Worker(Supervised(role, command, bus, env=env, pass_fds=descriptors, finish_s=finish_s), ours)
        self._loop.add_reader(ours.fileno(), self._read_reports, worker)
        return worker

    def _read_reports(self, worker: _Worker) -> None:
        if not (report := receive_last(worker.link, REPORT.size)):
            self._loop.remove_reader(worker.link.fileno())
            worker.link.close()
            self._reap(worker)
        elif (clients := REPORT.unpack(report)[0]) == LEAVING:
            worker.clients, worker.serving, worker.leaving = 0, False, True
            worker.child.stop()
        else:
            worker.clients = clients
        self._adjust()

    def _reap(self, worker: _Worker) -> None:
        if self._stopping.is_set():
            return
        if worker.leaving:
            self._await_exit(worker)
            return
        if worker is self._web_worker:
            self._web_worker = None
        else:
            self._workers.remove(worker)
        process = worker.child.process
        try:
            process.wait(EXIT_S)
        except subprocess.TimeoutExpired:
            process.kill()
        log.warning("the worker with process id %d ended with status %d", process.pid, process.wait())
        worker.child.close()
        self._restarts.ended(worker.started_at)

    def _await_exit(self, worker: _Worker) -> None:
        """This does not block, since many may be exiting at once. `_watch` kills one that hangs."""
        if self._stopping.is_set():
            return
        if (status := worker.child.exit_status()) is None:
            self._loop.call_later(EXIT_POLL_S, self._await_exit, worker)
            return
        self._workers.remove(worker)
        worker.child.close()
        if status:
            log.warning("%s %s while it retired", worker.child, worker.child.ending())
        else:
            log.info("%s has retired; workers left: %d", worker.child, len(self._workers))
        self._adjust()

    def _refuse(self, protocol: str, wire: Wire) -> None:
        _trouble.warn("turning clients away: raise the descriptor limit or gateway.max_workers")
        refuse(self._settings, HALL_FULL, protocol, wire)
