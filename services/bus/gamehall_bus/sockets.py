"""The real network: ZeroMQ sockets, encrypted with CURVE, on the running event loop.

A node listens on one ROUTER and opens a DEALER for each dial, whose routing id is the route. The sockets
are plain ones under `add_reader`, which costs a small fraction of `zmq.asyncio`.
"""

import asyncio
import hmac
import itertools
import logging
from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import zmq
from zmq.utils import z85
from zmq.utils.monitor import parse_monitor_message

from gamehall_bus import addresses
from gamehall_bus.errors import StartupError
from gamehall_bus.process.logs import Throttle
from gamehall_bus.resolver import Resolver

MAX_FRAME_BYTES = (1 << 20) + 1024  # a link's largest frame, and room for CURVE's envelope
MAX_UNSENT_FRAMES = 2000
MAX_UNREAD_FRAMES = 256  # beyond this TCP holds the sender back, and nothing is lost
FRAMES_PER_TURN = 256
MAX_SOCKETS = 4096
LINGER_MS = 200
CONNECT_TIMEOUT_MS = 2000
HANDSHAKE_TIMEOUT_MS = 10_000
RESOLVE_AGAIN_S = 0.5

# Arithmetic on pyzmq's enums would cost more than the calls that they go into.
_EVENTS, _POLLIN, _DONTWAIT, _MORE = int(zmq.EVENTS), int(zmq.POLLIN), int(zmq.DONTWAIT), int(zmq.SNDMORE)
_REFUSED = zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL | zmq.EVENT_HANDSHAKE_FAILED_AUTH
_DIAL_EVENTS = _REFUSED | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL | zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED

_monitor_numbers = itertools.count()
_trouble = Throttle(logging.getLogger(__name__))

Socket = zmq.Socket[bytes]


class KeyPair(NamedTuple):
    """Both halves are in Z85, as ZeroMQ takes them."""

    public: bytes
    private: bytes

    @classmethod
    def derive(cls, secret: bytes, purpose: bytes) -> Self:
        private = z85.encode(hmac.digest(secret, b"gamehall bus " + purpose, "sha256"))
        return cls(zmq.curve_public(private), private)


class Receiver(Protocol):
    def receive(self, route: bytes, frame: bytes) -> None: ...

    def disconnected(self, route: bytes) -> None: ...


class _Watched:
    """A socket whose `read` is called once for each message that arrives.

    ZeroMQ's descriptor signals only edges, and a send can swallow one: call `recheck` after sending.
    """

    def __init__(self, socket: Socket, read: Callable[[Socket], None]) -> None:
        self.socket = socket
        self._read = read
        self._monitor: _Watched | None = None
        self._loop = asyncio.get_running_loop()
        self._descriptor = socket.fileno()
        self._loop.add_reader(self._descriptor, self.drain)
        self._loop.call_soon(self.drain)

    def drain(self) -> None:
        for _ in range(FRAMES_PER_TURN):
            if not self._readable():
                return
            self._read(self.socket)
        self._loop.call_soon(self.drain)

    def recheck(self) -> None:
        if self._readable():
            self._loop.call_soon(self.drain)

    def monitor(self, events: int, notice: Callable[[int], None]) -> None:
        endpoint = f"inproc://monitor-{next(_monitor_numbers)}"
        self.socket.monitor(endpoint, events)
        reader = self.socket.context.socket(zmq.PAIR)
        reader.rcvhwm = 0  # a full monitor would block the I/O thread
        reader.connect(endpoint)
        self._monitor = _Watched(reader, lambda pair: notice(parse_monitor_message(pair.recv_multipart())["event"]))

    def close(self) -> None:
        if self._monitor:
            self.socket.disable_monitor()
            self._monitor.close()
        self._loop.remove_reader(self._descriptor)
        self.socket.close()

    def _readable(self) -> bool:
        return not self.socket.closed and bool(self.socket.get(_EVENTS) & _POLLIN)  # type: ignore[operator]


class _Dial:
    """One dialled route. Frames wait in `early` until the host's name is resolved and the socket is open."""

    def __init__(self, route: bytes, address: str, network: "ZmqNetwork") -> None:
        self.dealer: _Watched | None = None
        self.early: list[bytes] = []
        self._route = route
        self._address = address
        self._network = network
        self._connected = False
        self._opening = asyncio.create_task(self._open())

    def close(self) -> None:
        self._opening.cancel()
        if self.dealer:
            self.dealer.close()
            self.dealer = None

    async def _open(self) -> None:
        while True:
            try:
                host, port = addresses.split(self._address)
                return self._connect(await self._network.resolver.resolve(host), port)
            except (OSError, StartupError, zmq.ZMQError) as error:
                _trouble.warn("cannot dial %s, and will keep trying: %s", self._address, error)
            await asyncio.sleep(RESOLVE_AGAIN_S)

    def _connect(self, ip: str, port: int) -> None:
        socket = self._network.new_socket(zmq.DEALER, ip)
        dealer = _Watched(socket, self._read)
        try:
            socket.routing_id = self._route
            dealer.monitor(_DIAL_EVENTS, self._notice)
            socket.connect(f"tcp://{addresses.join(ip, port)}")
            for frame in self.early:
                socket.send(frame, _DONTWAIT)
        except zmq.ZMQError:
            dealer.close()
            raise
        self.early.clear()
        self.dealer = dealer

    def _read(self, socket: Socket) -> None:
        self._network.receiver.receive(self._route, socket.recv())

    def _notice(self, event: int) -> None:
        if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
            self._connected = True
        elif event != zmq.EVENT_DISCONNECTED:
            _trouble.warn("%s broke off the handshake: is it a node of this hall, with the same secret?", self._address)
        elif self._connected and self.dealer:
            self._connected = False
            self.dealer.drain()  # the peer's last frames come before the news that it is gone
            if self.dealer:
                self._network.receiver.disconnected(self._route)


class ZmqNetwork:
    """A `Network` for the running loop. Set `receiver` before the loop next turns, and `close` it at the end."""

    receiver: Receiver

    def __init__(self, secret: bytes) -> None:
        self._listener_keys = KeyPair.derive(secret, b"listener")
        self._dialler_keys = KeyPair.derive(secret, b"dialler")
        self._context: zmq.Context[Socket] = zmq.Context()
        self._context.set(zmq.MAX_SOCKETS, MAX_SOCKETS)
        self._context.setsockopt(zmq.LINGER, LINGER_MS)
        self._router: _Watched | None = None
        self._authenticator: _Watched | None = None
        self._dials: dict[bytes, _Dial] = {}
        self.in_process: dict[str, ZmqNetwork] = {}
        """The networks of other nodes in this process, by address. A route to one of them has no socket."""
        self._direct_routes: dict[bytes, ZmqNetwork] = {}
        self.resolver = Resolver()

    def listen(self, host: str, port: int) -> int:
        """Take dials from nodes that hold the secret. Returns the port, which is any free one for 0."""
        zap = self._context.socket(zmq.REP)
        zap.bind("inproc://zeromq.zap.01")
        self._authenticator = _Watched(zap, self._admit)
        try:
            ip = addresses.interface(host)
            self._router = _Watched(self.new_socket(zmq.ROUTER, ip), self._read)
            self._router.monitor(_REFUSED, self._refused)
            self._router.socket.bind(f"tcp://{addresses.join(ip, port)}")
        except (OSError, zmq.ZMQError) as error:
            cause = zmq.strerror(error.errno or 0) if isinstance(error, zmq.ZMQError) else error.strerror
            raise StartupError(f"cannot listen for other nodes on {addresses.join(host, port)}: {cause}") from error
        return addresses.split(self._router.socket.get_string(zmq.LAST_ENDPOINT))[1]

    def dial(self, route: bytes, address: str) -> None:
        self.hang_up(route)
        if other := self.in_process.get(address):
            self._direct_routes[route], other._direct_routes[route] = other, self
        else:
            self._dials[route] = _Dial(route, address, self)

    def hang_up(self, route: bytes) -> None:
        if dial := self._dials.pop(route, None):
            dial.close()
        elif other := self._direct_routes.pop(route, None):
            del other._direct_routes[route]

    def send(self, route: bytes, frame: bytes) -> bool:
        if other := self._direct_routes.get(route):
            asyncio.get_running_loop().call_soon(other.receiver.receive, route, frame)
            return True
        dial = self._dials.get(route)
        watched = dial.dealer if dial else self._router
        if watched is None:
            if dial is None or len(dial.early) >= MAX_UNSENT_FRAMES:
                return False
            dial.early.append(frame)
            return True
        try:
            if dial is None:
                watched.socket.send(route, _DONTWAIT | _MORE)
            watched.socket.send(frame, _DONTWAIT)
        except zmq.ZMQError as error:
            if error.errno not in (zmq.EAGAIN, zmq.EHOSTUNREACH):
                raise
            return False
        finally:
            watched.recheck()
        return True

    def close(self) -> None:
        """Blocks for up to `LINGER_MS`, while the last frames leave."""
        for part in (*self._dials.values(), self._router, self._authenticator):
            if part:
                part.close()
        self._dials.clear()
        self._router = self._authenticator = None
        self._context.term()

    def new_socket(self, kind: zmq.SocketType, ip: str) -> Socket:
        """A ROUTER or DEALER with the bus's keys and limits."""
        socket = self._context.socket(kind)
        socket.ipv6 = ":" in ip
        socket.maxmsgsize = MAX_FRAME_BYTES
        socket.sndhwm = MAX_UNSENT_FRAMES
        socket.rcvhwm = MAX_UNREAD_FRAMES
        socket.handshake_ivl = HANDSHAKE_TIMEOUT_MS
        if kind == zmq.ROUTER:
            socket.curve_server = True
            socket.curve_secretkey = self._listener_keys.private
            socket.router_mandatory = socket.router_handover = True
        else:
            socket.curve_serverkey = self._listener_keys.public
            socket.curve_publickey, socket.curve_secretkey = self._dialler_keys
            socket.connect_timeout = CONNECT_TIMEOUT_MS
        return socket

    def _read(self, router: Socket) -> None:
        self.receiver.receive(router.recv(), router.recv())  # the route, and then a node's one frame

    def _admit(self, zap: Socket) -> None:
        """Answer a ZAP request (ZeroMQ RFC 27). CURVE alone would admit whoever knows the public key."""
        version, request, _domain, _address, _route, mechanism, *credentials = zap.recv_multipart()
        known = mechanism == b"CURVE" and credentials == [z85.decode(self._dialler_keys.public)]
        zap.send_multipart([version, request, b"200" if known else b"400", b"", b"", b""])

    def _refused(self, _event: int) -> None:
        _trouble.warn("refused a connection to the bus: it is no node of this hall, or has another secret")
