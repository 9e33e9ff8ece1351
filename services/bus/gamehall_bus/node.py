"""The base of the three services: a state machine that keeps its links alive and hands messages to handlers.

A node does no I/O and reads no clock. Its shell sets `now`, calls `receive` and `tick`, and then `flush`, which
sends one batch to each peer that has news. The same node therefore runs on ZeroMQ and in a simulation.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, ClassVar, Final

from google.protobuf.message import Message
from mypy_extensions import mypyc_attr

from gamehall_bus.compatibility import BUS_VERSION, RELEASE, why_refused
from gamehall_bus.config.settings import Settings
from gamehall_bus.link import BUSY_MESSAGES, MESSAGE_TYPES, RESET, Link, LinkBroken, Row, is_hello, rows_of
from gamehall_bus.network import Network
from gamehall_proto.bus_pb2 import Batch, Hello, Result, Role

log = logging.getLogger(__name__)

TICK_S: Final = 0.1
MAX_REFUSED: Final = 1024
"""So many peers of other releases are remembered, so that each is in the log once however often it dials."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Node:
    role: ClassVar[Role]

    def __init__(self, name: str, network: Network, settings: Settings, address: str = "") -> None:
        self.name = name
        self.settings = settings
        self.now = 0.0
        """Seconds from any origin, leaving out this process's own stalls so that it blames nobody for them."""
        self.lag = 0.0
        """How long input has lately queued inside this process."""
        self.gather_s = 0.0
        """How long the shell should let input gather. Many slow games would each wake the node for one move."""
        self.wake_at = 0.0
        self.on_busy: Callable[[], None] = lambda: None
        """Called again and again during long work, so that the shell can `beat`. A busy node is not a dead one."""
        self.stopped = False
        self.actions_received = 0
        self.peers: dict[str, Link] = {}
        """The links that are up, by the peer's name."""
        self.handlers: dict[type[Message], Callable[[Link, Any], None]] = {}
        self._network = network
        self._address = address
        self._links: dict[bytes, Link] = {}
        self._dialled: dict[bytes, str] = {}
        self._dials = 0
        self._refused: deque[str] = deque(maxlen=MAX_REFUSED)
        self._idling = False

    # What the shell calls

    @property
    def ready(self) -> bool:
        """Whether the node can do its job."""
        return True

    def start(self) -> None:
        pass

    def stop(self) -> None:
        """Begin to stop. The shell carries on until `stopped` is set."""
        self.stopped = True

    def hurry(self) -> None:
        """It has begun to stop, and this turn is its last."""

    def receive(self, route: bytes, frame: bytes) -> None:
        link = self._links.get(route) or self._answer(route, frame)
        if link is None or link.is_refused:
            return
        try:
            body = link.accept(frame)
        except LinkBroken as error:
            self.cut(link, str(error))
            return
        link.heard_at = self.now
        if not link.peer:
            self._meet(link, Hello.FromString(body))
        elif body:
            self._dispatch(link, Batch.FromString(body))

    def disconnected(self, route: bytes) -> None:
        if link := self._links.get(route):
            self.cut(link, "the connection closed")

    def tick(self) -> None:
        bus = self.settings.bus
        self._idling = self.is_idle()
        # An idle node that wakes for one heartbeat sends those half due as well, so that its links fall into step.
        beat_s = bus.idle_beat_s if self._idling else bus.beat_s
        if self._idling and any(self.now - link.spoke_at >= beat_s for link in self.peers.values()):
            beat_s /= 2
        for link in list(self._links.values()):
            if self.now - link.heard_at > bus.silence_s:
                self.cut(link, f"silent for {bus.silence_s:g} s")
            elif link.peer and self.now - link.spoke_at >= beat_s:
                self._transmit(link, link.take_batch())
        self.wake_at = self._next_link_duty() if self._idling else self.now + TICK_S

    def flush(self) -> None:
        # A failed send cuts its link, and that is news for the others.
        while links := [link for link in self.peers.values() if link.has_news()]:
            for link in links:
                self._transmit(link, link.take_batch())
        # Every turn ends here, so whatever gives an idle node a deadline also wakes it in time.
        if self._idling and not self.is_idle():
            self._idling = False
            self.wake_at = min(self.wake_at, self.now + TICK_S)

    def beat(self) -> None:
        """Show every peer that this node lives, in the middle of a long turn. A lost frame ends its link later."""
        for link in self.peers.values():
            for frame in link.frames(b""):
                self._network.send(link.route, frame)

    # What a service overrides

    def is_idle(self) -> bool:
        """Whether the node has no game and no deadline, and so needs `tick` only to keep its links."""
        return False

    def link_up(self, link: Link) -> None:
        pass

    def link_down(self, link: Link) -> None:
        """Whatever was last sent on the link may or may not have arrived."""

    def on_rows(self, link: Link, rows: Iterable[Row]) -> None:
        pass

    def wants(self, address: str) -> bool:
        """Whether to dial an address again when its link ends."""
        return True

    # What a service calls

    def dial(self, address: str) -> None:
        """Keep a link to this address, for as long as the service `wants` it."""
        if address in self._dialled.values():
            return
        self._dials += 1
        route = f"{self.name}/{self._dials}".encode()
        self._dialled[route] = address
        self._network.dial(route, address)
        self._greet(route)

    def cut(self, link: Link, cause: str) -> None:
        if self._links.pop(link.route, None) is None:
            return
        address = self._dialled.pop(link.route, None)
        if address is None:
            self._network.send(link.route, RESET)
        else:
            self._network.hang_up(link.route)
        if self.peers.get(link.peer) is link:
            log.log(logging.DEBUG if link.parting else logging.INFO, "lost the link to %s: %s", link.peer, cause)
            del self.peers[link.peer]
            self.link_down(link)
        if address is not None and self.wants(address):
            self.dial(address)

    def rename(self, name: str) -> None:
        """Take a new name, so that every peer treats this as a new node."""
        self.name = name
        for link in list(self._links.values()):
            self.cut(link, "this node starts afresh")

    def _next_link_duty(self) -> float:
        bus = self.settings.bus
        beats = [link.spoke_at + bus.idle_beat_s for link in self.peers.values()]
        silences = [link.heard_at + bus.silence_s for link in self._links.values()]
        return min([self.now + bus.idle_beat_s, *beats, *silences])

    def _greet(self, route: bytes) -> Link:
        link = self._links[route] = Link(route, self.now, self.on_busy)
        hello = Hello(name=self.name, role=self.role, address=self._address, bus_version=BUS_VERSION, release=RELEASE)
        # If this send fails, silence ends the link. Ending it here would redial in a loop.
        for frame in link.frames(hello.SerializeToString()):
            self._network.send(route, frame)
        return link

    def _answer(self, route: bytes, frame: bytes) -> Link | None:
        if route.startswith(f"{self.name}/".encode()) or self.role == Role.GATEWAY or frame == RESET:
            return None
        if is_hello(frame):
            return self._greet(route)
        self._network.send(route, RESET)
        return None

    def _meet(self, link: Link, hello: Hello) -> None:
        if cause := why_refused(hello):
            link.is_refused = True
            if hello.name not in self._refused:
                self._refused.append(hello.name)
                log.error("refusing %s: %s", hello.name, cause)
            return
        if older := self.peers.get(hello.name):
            if _dial_number(older) > _dial_number(link):
                # A node that wakes from a freeze finds every dial that it missed, in any order.
                self.cut(link, "it is out of date")
                return
            self.cut(older, "it dialled again")
        link.introduce(hello)
        self.peers[link.peer] = link
        self.link_up(link)

    def _dispatch(self, link: Link, batch: Batch) -> None:
        rows, done = rows_of(batch, self.role), 0
        if batch.HasField("actions"):
            self.actions_received += len(batch.actions.epoch)
        messages = zip(batch.kinds[:], batch.bodies[:], batch.rows_before[:], strict=True)
        for count, (kind, body, rows_before) in enumerate(messages, 1):
            if not count % BUSY_MESSAGES:
                self.on_busy()
            if rows_before > done:
                self.on_rows(link, islice(rows, rows_before - done))
                done = rows_before
            # A newer peer may send kinds that this node has no use for.
            message_type = MESSAGE_TYPES.get(kind, Message)
            if (handler := self.handlers.get(message_type)) and (not link.muted or message_type is Result):
                handler(link, message_type.FromString(body))
            if link.route not in self._links:
                return
        self.on_rows(link, rows)

    def _transmit(self, link: Link, body: bytes) -> None:
        link.spoke_at = self.now
        if not all(self._network.send(link.route, frame) for frame in link.frames(body)):
            self.cut(link, "it takes no more frames")


def _dial_number(link: Link) -> int:
    return int(link.route.rpartition(b"/")[2])
