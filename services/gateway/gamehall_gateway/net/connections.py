"""Clients' TCP connections: plain non-blocking sockets, in one poller that the event loop watches.

The loop's own transports cost about the same. But libuv accepts one connection a turn, which starves
newcomers when turns are long, and it reads as much as a flooding client cares to send.

A turn reads all its sockets, then runs the sessions, then writes. Keeping the system calls together costs less than
mixing them with the Python, and all that a client is told in one turn goes in one packet.
"""

import asyncio
import logging
import resource
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from socket import IPPROTO_TCP, SHUT_WR, TCP_NODELAY, socket
from typing import Any

from gamehall_gateway.net.keep_alive import keep_alive
from gamehall_gateway.net.poller import READ, WRITE, Poller
from gamehall_gateway.net.wire import FAILED, UNREAD, Listener, Wire

READ_BYTES = 4096  # from one client in one turn, which bounds what waits for it in the gateway's backlog
SOCKETS_PER_TURN = 1024
LINGER_S = 3.0
SWEEP_S = 0.25
FAREWELL_S = 0.3
MIN_RESERVED_DESCRIPTORS = 128

log = logging.getLogger(__name__)


def client_capacity() -> int:
    """How many clients this process can hold, with descriptors to spare for the bus."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(limit // 2, limit - max(MIN_RESERVED_DESCRIPTORS, limit // 16))


class Connection:
    """A `Wire` on a socket.

    Closing a socket that has unread input resets it, which can destroy the last message. So `close` sends
    what is left and an end-of-file, then discards input until the client closes too or `LINGER_S` is up.
    """

    __slots__ = ("_all", "_events", "_open", "_paused", "_reading", "session", "socket", "stated_address", "unsent")

    def __init__(self, client: socket, connections: "Connections") -> None:
        self.session: Listener | None = None
        self.socket = client
        self.stated_address = ""
        """The client's, if the other end is a proxy."""
        self._all = connections
        self.unsent: bytes | bytearray = b""
        self._open = True
        self._reading = True
        self._paused = False
        self._events = 0
        self._watch()

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        if not self.unsent:
            self.unsent = data
            writers = self._all.writers
            if not writers:
                self._all.send_soon()
            writers.append(self)
        else:
            # Only a backlog is worth a buffer that can grow.
            self.unsent = self.unsent if type(self.unsent) is bytearray else bytearray(self.unsent)
            self.unsent += data
            if len(self.unsent) > self._all.max_unsent_bytes:
                self.send()
            if len(self.unsent) > self._all.max_unsent_bytes:
                self.abort(UNREAD)

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        self._watch()

    def hand_to(self, listener: Listener) -> None:
        if self._open:
            self.session = listener

    def peer(self) -> str:
        try:
            return self.stated_address or str(self.socket.getpeername()[0])
        except OSError:
            return ""

    def dial_back(self, port: int, listener: Listener) -> Wire | None:
        # Seen from here, an address that a proxy has stated may be another machine's.
        if self._all.count >= self._all.capacity or self.stated_address:
            return None
        try:
            host, _, *scope = self.socket.getpeername()
            dialled = socket(self.socket.family)
        except OSError:
            return None
        dialled.setsockopt(IPPROTO_TCP, TCP_NODELAY, True)
        keep_alive(dialled)
        dialled.setblocking(False)
        dialled.connect_ex((host, port, *scope))
        return self._all.adopt(dialled, lambda _wire: listener)

    def close(self) -> None:
        self.session = None
        if self._open:
            self._open = False
            self._all.linger(self)
            if not self.unsent:
                self._send_end()

    def abort(self, why_dropped: str = "") -> None:
        """Drop the connection now. A session that has not closed it hears `lost`, though not from within this call."""
        if self.socket.fileno() < 0:
            return
        self._open = self._reading = False
        self.unsent = b""
        self._watch()
        self._all.forget(self, why_dropped)

    def send(self) -> None:
        """Send as much as the socket takes."""
        if not self.unsent:
            return
        try:
            self.unsent = self.unsent[self.socket.send(self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.abort()
            return
        if self.unsent or self._events != READ:
            self._watch()
        if not (self._open or self.unsent):
            self._send_end()

    def receive(self, events: int) -> bytes | None:
        """What has come, which is empty at the end of the stream. `None` if there is no news."""
        if events != READ:
            self.send()
            if self._paused:
                return None
        try:
            return self.socket.recv(READ_BYTES) if self._reading else None
        except BlockingIOError:
            pass
        except OSError:
            self.abort()
        return None

    def received_end(self) -> None:
        self._reading = False
        if not self._open and not self.unsent:
            self.abort()
            return
        self._watch()
        if self.session is not None:
            self.session.ended()

    def _send_end(self) -> None:
        if not self._reading:
            self.abort()
            return
        try:
            self.socket.shutdown(SHUT_WR)
        except OSError:
            self.abort()

    def _watch(self) -> None:
        events = (READ if self._reading and not self._paused else 0) | (WRITE if self.unsent else 0)
        if events == self._events:
            return
        descriptor = self.socket.fileno()
        if self._events:
            self._all.poller.unregister(descriptor)
        if events:
            self._all.poller.register(descriptor, events)
        self._events = events


class Connections:
    """All of a process's connections. An exception in one session ends only that connection."""

    def __init__(
        self,
        max_unsent_bytes: int,
        begin_turn: Callable[[], None],
        gather_s: Callable[[], float] = lambda: 0,
        *,
        on_departure: Callable[[Connection], None],
        on_queue: Callable[[float], None] = lambda _: None,
    ) -> None:
        """`begin_turn` is called before any session is. `gather_s` gives the time between reads, if there is any.

        When more sockets have input than one turn reads, `on_queue` is told for how long this turn's were passed over.
        """
        self.gather_s = gather_s
        self.on_queue = on_queue
        self._full_polls_at: deque[float] = deque()
        """The times of the latest polls, as long as each has left sockets unread."""
        self.max_unsent_bytes = max_unsent_bytes
        self.poller = Poller()
        self._by_descriptor: list[Any] = []
        """A `Connection` or `None`. A list, since a look-up in a large dict would miss the cache three times."""
        self.writers: list[Connection] = []
        """Those that were written to in this turn."""
        self.count = 0
        self.capacity = client_capacity()
        self._on_departure = on_departure
        self._begin_turn = begin_turn
        self._lingering: OrderedDict[Connection, float] = OrderedDict()
        self._sweeping = False
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self.poller.fileno(), self._on_readable)

    def adopt(self, client: socket, connect: Callable[[Connection], Listener | None]) -> Connection:
        """Serve an accepted socket with the session that `connect` makes for it."""
        client.setblocking(False)
        connection = Connection(client, self)
        descriptor = client.fileno()
        self._by_descriptor += [None] * (descriptor + 1 - len(self._by_descriptor))
        self._by_descriptor[descriptor] = connection
        self.count += 1
        self._begin_turn()
        try:
            session = connect(connection)
        except Exception:
            self._fail(connection)
        else:
            if connection not in self._lingering:
                connection.session = session
        return connection

    async def settle(self) -> None:
        """Give last messages a moment to arrive, before the process exits."""
        deadline = time.monotonic() + FAREWELL_S
        while self._lingering and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def send_soon(self) -> None:
        self._loop.call_soon(self._send)

    def linger(self, connection: Connection) -> None:
        self._lingering[connection] = time.monotonic() + LINGER_S
        if not self._sweeping:
            self._sweep()

    def forget(self, connection: Connection, why_dropped: str) -> None:
        self._by_descriptor[connection.socket.fileno()] = None
        connection.socket.close()
        self.count -= 1
        if self._lingering.pop(connection, None) is None:
            self._loop.call_soon(self._report_loss, connection, why_dropped)
        self._on_departure(connection)

    def _on_readable(self) -> None:
        if self._poll_and_schedule():
            self._loop.remove_reader(self.poller.fileno())

    def _poll_by_the_clock(self) -> None:
        """The poller stays unwatched meanwhile: each time that it is watched anew, Linux inspects all its sockets."""
        if not self._poll_and_schedule():
            self._loop.add_reader(self.poller.fileno(), self._on_readable)

    def _poll_and_schedule(self) -> bool:
        """Whether the next poll is set by the clock: at once if this one was full, or when input has gathered."""
        gather_s = self.gather_s()
        next_at = time.monotonic() + gather_s if gather_s else 0.0
        try:
            self._poll()
        except Exception:  # Without a next poll, every client would go unheard and lose on time.
            log.exception("reading the clients has failed")
        if self._full_polls_at:
            self._loop.call_soon(self._poll_by_the_clock)
        elif gather_s:
            self._loop.call_later(next_at - time.monotonic(), self._poll_by_the_clock)
        else:
            return False
        return True

    def _poll(self) -> None:
        self._begin_turn()
        by_descriptor, ready = self._by_descriptor, self.poller.poll(0, SOCKETS_PER_TURN)
        if (is_full := len(ready) >= SOCKETS_PER_TURN) or self._full_polls_at:
            self._measure_queue(is_full)
        for connection, data in [(each := by_descriptor[number], each.receive(events)) for number, events in ready]:
            try:
                if data:
                    if connection.session is not None:
                        connection.session.received(data)
                elif data is not None:
                    connection.received_end()
            except Exception:
                self._fail(connection)

    def _measure_queue(self, is_full: bool) -> None:
        """The poller takes its sockets in rotation, so none is passed over more often than it takes to list all."""
        now, earlier = time.monotonic(), self._full_polls_at
        while len(earlier) > self.count // SOCKETS_PER_TURN:
            earlier.popleft()
        if earlier:
            self.on_queue(now - earlier[0])
        if is_full:
            earlier.append(now)
        else:
            earlier.clear()

    def _send(self) -> None:
        writers, self.writers = self.writers, []
        for connection in writers:
            connection.send()

    def _fail(self, connection: Connection) -> None:
        log.exception("dropping a client, after a fault in its session")
        connection.abort(FAILED)

    def _report_loss(self, connection: Connection, why_dropped: str) -> None:
        session, connection.session = connection.session, None
        if session is not None:
            self._begin_turn()
            session.lost(why_dropped)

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
