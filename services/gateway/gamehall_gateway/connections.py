"""Clients' TCP connections: plain non-blocking sockets, in one selector that the event loop watches.

The loop's own transports cost about the same. But libuv accepts one connection a turn, which starves
newcomers when turns are long, and it reads as much as a flooding client cares to send.
"""

import asyncio
import logging
import selectors
import time
from collections import OrderedDict
from collections.abc import Callable
from selectors import EVENT_READ, EVENT_WRITE
from socket import SHUT_WR, socket
from typing import Protocol

from gamehall_gateway.wire import Wire

READ_BYTES = 4096  # from one client in one turn, so that a flood cannot crowd out the others
LINGER_S = 3.0
SWEEP_S = 0.25
FAREWELL_S = 0.3

log = logging.getLogger(__name__)


class Listener(Protocol):
    """What a connection tells its session."""

    def received(self, data: bytes) -> None: ...

    def ended(self) -> None: ...

    def lost(self) -> None: ...


class Connection:
    """A `Wire` on a socket.

    Closing a socket that has unread input resets it, which can destroy the last message. So `close` sends
    what is left and an end-of-file, then discards input until the client closes too or `LINGER_S` is up.
    """

    __slots__ = ("_all", "_events", "_open", "_reading", "_socket", "_unsent", "session")

    def __init__(self, client: socket, connections: "Connections") -> None:
        self.session: Listener | None = None
        self._socket = client
        self._all = connections
        self._unsent: bytearray | None = None
        self._open = True
        self._reading = True
        self._events = 0
        self._watch()

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        if self._unsent is None:
            sent = self._send(data)
            if sent == len(data) or not self._open:
                return
            self._unsent = bytearray(data[sent:])
            self._watch()
        else:
            self._unsent += data
        if len(self._unsent) > self._all.max_unsent_bytes:
            self.abort()

    def close(self) -> None:
        self.session = None
        if self._open:
            self._open = False
            self._all.linger(self)
            if self._unsent is None:
                self._send_end()

    def abort(self) -> None:
        """Drop the connection now. A session that has not closed it hears `lost`, though not from within this call."""
        if self._socket.fileno() < 0:
            return
        self._open = self._reading = False
        self._unsent = None
        self._watch()
        self._socket.close()
        self._all.forget(self)

    def handle(self, events: int) -> None:
        if events != EVENT_READ:
            self._send_unsent()
        if not self._reading:
            return
        try:
            data = self._socket.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self.abort()
            return
        if not data:
            self._received_end()
        elif self.session is not None:
            self.session.received(data)

    def _send(self, data: bytes | bytearray) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self.abort()
            return 0

    def _send_unsent(self) -> None:
        if unsent := self._unsent:
            del unsent[: self._send(unsent)]
            if not unsent:
                self._unsent = None
                self._watch()
                if not self._open:
                    self._send_end()

    def _send_end(self) -> None:
        if not self._reading:
            self.abort()
            return
        try:
            self._socket.shutdown(SHUT_WR)
        except OSError:
            self.abort()

    def _received_end(self) -> None:
        self._reading = False
        if not self._open and self._unsent is None:
            self.abort()
            return
        self._watch()
        if self.session is not None:
            self.session.ended()

    def _watch(self) -> None:
        events = (EVENT_READ if self._reading else 0) | (0 if self._unsent is None else EVENT_WRITE)
        if self._events:
            self._all.selector.unregister(self._socket)
        if events:
            self._all.selector.register(self._socket, events, self)
        self._events = events


class Connections:
    """All of a process's connections. An exception in one session ends only that connection."""

    def __init__(self, max_unsent_bytes: int, begin_turn: Callable[[], None]) -> None:
        """`begin_turn` is called before any session is."""
        self.max_unsent_bytes = max_unsent_bytes
        self.selector = selectors.DefaultSelector()
        self.count = 0
        self.on_departure: Callable[[], None] = lambda: None
        self._begin_turn = begin_turn
        self._lingering: OrderedDict[Connection, float] = OrderedDict()
        self._sweeping = False
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self.selector.fileno(), self._poll)

    def adopt(self, client: socket, connect: Callable[[Wire], Listener | None]) -> None:
        """Serve an accepted socket with the session that `connect` makes for it."""
        client.setblocking(False)
        connection = Connection(client, self)
        self.count += 1
        self._begin_turn()
        try:
            session = connect(connection)
        except Exception:
            self._fail(connection)
        else:
            if connection not in self._lingering:
                connection.session = session

    async def settle(self) -> None:
        """Give last messages a moment to arrive, before the process exits."""
        deadline = time.monotonic() + FAREWELL_S
        while self._lingering and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def linger(self, connection: Connection) -> None:
        self._lingering[connection] = time.monotonic() + LINGER_S
        if not self._sweeping:
            self._sweep()

    def forget(self, connection: Connection) -> None:
        self.count -= 1
        if self._lingering.pop(connection, None) is None:
            self._loop.call_soon(self._report_loss, connection)
        self.on_departure()

    def _poll(self) -> None:
        self._begin_turn()
        for key, events in self.selector.select(0):
            try:
                key.data.handle(events)
            except Exception:
                self._fail(key.data)

    def _fail(self, connection: Connection) -> None:
        log.exception("dropping a client, after a fault in its session")
        connection.abort()

    def _report_loss(self, connection: Connection) -> None:
        session, connection.session = connection.session, None
        if session is not None:
            self._begin_turn()
            session.lost()

    def _sweep(self) -> None:
        now = time.monotonic()
        while self._lingering:
            oldest, deadline = next(iter(self._lingering.items()))
            if deadline > now:
                break
            oldest.abort()
        self._sweeping = bool(self._lingering)
        if self._sweeping:
            self._loop.call_later(SWEEP_S, self._sweep)
