"""Accepts clients from the listening sockets, as far as the process has descriptors."""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable
from functools import partial

from gamehall_bus.process.logs import Throttle
from gamehall_gateway.net.connections import Connection, Connections
from gamehall_gateway.process.admission import Admission
from gamehall_gateway.process.ports import Port
from gamehall_gateway.process.sizing import crowded_from

ACCEPTS_PER_TURN = 512
REST_S = 0.1
REPORT_S = 1.0

_trouble = Throttle(logging.getLogger(__name__))


class Listeners:
    """Accepts clients while `open` and not full. Otherwise they wait in the backlog, or go to another process."""

    def __init__(
        self,
        ports: list[Port],
        connections: Connections,
        admission: Admission,
        report: Callable[[], None] = lambda: None,
    ) -> None:
        """`report` follows within `REPORT_S` when clients come or go, and at once when the load changes."""
        self._ports = ports
        self._connections = connections
        self._admission = admission
        self._report = report
        crowded, full = crowded_from(connections.capacity), connections.capacity
        self._loads = range(crowded), range(crowded, full), range(full, sys.maxsize)
        """The numbers of clients at which the process is roomy, crowded and full."""
        self._load = self._loads[0]
        self._no_news = range(1)
        """The numbers of clients that call for nothing, so that most arrivals and departures cost one test."""
        self._report_due = False
        self._open = self._resting = self._accepting = False
        self._loop = asyncio.get_running_loop()
        for port in ports:
            port.listener.setblocking(False)

    def set_open(self, is_open: bool) -> None:
        self._open = is_open
        self._update()

    def close(self) -> None:
        """Let go of the ports for good."""
        self.set_open(False)
        while self._ports:
            self._ports.pop().listener.close()

    def _accept(self, protocol: str, listener: socket.socket, is_proxied: bool) -> None:
        admit = self._admission.admit_proxy if is_proxied else self._admission.admit
        for _ in range(min(ACCEPTS_PER_TURN, self._connections.capacity - self._connections.count)):
            try:
                client, address = listener.accept()
            except BlockingIOError:
                break
            except ConnectionError:
                continue
            except OSError as error:
                _trouble.warn("cannot accept a client: %s", error.strerror)
                self._rest()
                break
            self._connections.adopt(client, partial(admit, protocol, address[0]))
        # Every worker with room wakes for each new connection, so one that has many games accepts them in batches.
        # So does one that is full, or it would watch all its ports anew for each client that it replaces.
        if self._connections.gather_s() or self._connections.count >= self._connections.capacity:
            self._rest()
        if self._connections.count not in self._no_news:
            self._note_count()

    def on_departure(self, connection: Connection) -> None:
        self._admission.release(connection)
        if self._connections.count not in self._no_news:
            self._note_count()

    def _note_count(self) -> None:
        count = self._connections.count
        if count not in self._load:
            self._load = next(load for load in self._loads if count in load)
            self._report()
            self._update()
        self._no_news = self._load
        if not self._report_due:
            self._report_due = True
            self._loop.call_later(REPORT_S, self._report_count)

    def _report_count(self) -> None:
        self._note_count()  # A connection that was dialled from here has not been noted.
        self._report_due = False
        self._no_news = range(self._connections.count, self._connections.count + 1)
        self._report()

    def _rest(self) -> None:
        if not self._resting:
            self._resting = True
            self._loop.call_later(REST_S, self._wake)
            self._update()

    def _wake(self) -> None:
        self._resting = False
        self._update()

    def _update(self) -> None:
        accepting = self._open and not self._resting and self._load is not self._loads[-1]
        if accepting == self._accepting:
            return
        self._accepting = accepting
        for port in self._ports:
            if accepting:
                self._loop.add_reader(port.listener.fileno(), self._accept, *port)
            else:
                self._loop.remove_reader(port.listener.fileno())
