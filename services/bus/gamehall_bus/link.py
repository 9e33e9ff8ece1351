"""One end of a conversation between two nodes.

A frame is a sequence number, a flag and a body. Frame 0 holds a `Hello`. Later ones hold a `Batch`, cut into
several frames if it is large, or nothing at all, which is a heartbeat. Nothing is retransmitted: after a gap the
link is over, and the nodes start again from what each of them holds. So while a link lasts, messages arrive in
order, once, and a batch arrives whole or not at all.
"""

import struct
from collections.abc import Callable, Iterator
from typing import Any, Final, TypeAlias

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from gamehall_proto.bus_pb2 import Batch, Catalog, Hello, Role

Row: TypeAlias = tuple[Any, ...]
"""One row of `Actions` or `Steps`."""

MAX_CHUNK_BYTES: Final = 1 << 20
BUSY_MESSAGES: Final = 128

_HEADER: Final = struct.Struct("!QB")
_LAST, _MORE, _RESET = range(3)
RESET: Final = _HEADER.pack(0, _RESET)
"""The answer to a frame of a link that this end does not have."""

MESSAGE_TYPES: Final[dict[int, type[Message]]] = {
    number: GetMessageClass(field.message_type)  # type: ignore[arg-type]
    for number, field in Catalog.DESCRIPTOR.fields_by_number.items()
    if field.message_type
}
_REFEREE: Final = Role.REFEREE
_NUMBERS: Final = {message_type: number for number, message_type in MESSAGE_TYPES.items()}


class LinkBroken(Exception):
    """Frames were lost, or the peer has given the link up."""


def is_hello(frame: bytes) -> bool:
    return frame.startswith(_HEADER.pack(0, _LAST))


class Link:
    """Gathers what is to be sent into a batch, and puts received frames back together."""

    def __init__(self, route: bytes, now: float, on_busy: Callable[[], None] = lambda: None) -> None:
        """`on_busy` is called for every `BUSY_MESSAGES` that go into one batch."""
        self._on_busy = on_busy
        self.route = route
        self.peer = ""
        """The peer's name, once its hello has come."""
        self.role = Role.ROLE_UNSPECIFIED
        self.address = ""
        self.muted = False
        """Whatever the peer says is ignored, but for a result: its players may have been told."""
        self.is_refused = False
        """The peer speaks another version of the bus. It is not listened to, so silence ends the link."""
        self.parting = False
        """The peer is leaving, so the end of the link is no news."""
        self.heard_at = now
        self.spoke_at = now
        self.rows: list[Row] = []
        """Append to it to send a row. Rows and messages keep their order."""
        self._kinds: list[int] = []
        self._bodies: list[bytes] = []
        self._rows_before: list[int] = []
        self._chunks: list[bytes] = []
        self._sent = 0
        self._received = 0

    def send(self, message: Message) -> None:
        self.send_encoded(type(message), message.SerializeToString())

    def send_encoded(self, message_type: type[Message], body: bytes) -> None:
        self._kinds.append(_NUMBERS[message_type])
        self._bodies.append(body)
        self._rows_before.append(len(self.rows))
        if not len(self._kinds) % BUSY_MESSAGES:
            self._on_busy()

    def has_news(self) -> bool:
        return bool(self.rows or self._kinds)

    def take_batch(self) -> bytes:
        """Everything gathered since the last call, serialized. Empty if there is nothing."""
        batch = Batch(kinds=self._kinds, bodies=self._bodies, rows_before=self._rows_before)
        if self.rows:
            for column, values in zip(_columns(batch, self.role), zip(*self.rows, strict=True), strict=True):
                column.extend(values)
        self.rows, self._kinds, self._bodies, self._rows_before = [], [], [], []
        return batch.SerializeToString()

    def frames(self, body: bytes) -> Iterator[bytes]:
        for start in range(0, len(body) or 1, MAX_CHUNK_BYTES):
            end = start + MAX_CHUNK_BYTES
            self._sent += 1
            yield _HEADER.pack(self._sent - 1, _MORE if end < len(body) else _LAST) + body[start:end]

    def accept(self, frame: bytes) -> bytes:
        """The body that this frame completes, or nothing."""
        sequence, flag = _HEADER.unpack_from(frame)
        if flag == _RESET:
            raise LinkBroken("the peer reset it")
        if sequence != self._received:
            raise LinkBroken("frames were lost")
        self._received += 1
        self._chunks.append(frame[_HEADER.size :])
        if flag == _MORE:
            return b""
        body, self._chunks = b"".join(self._chunks), []
        return body

    def introduce(self, hello: Hello) -> None:
        self.peer, self.role, self.address = hello.name, hello.role, hello.address


def rows_of(batch: Batch, receiver: Role) -> Iterator[Row]:
    if not batch.HasField("actions" if receiver == _REFEREE else "steps"):
        return iter(())
    return zip(*[column[:] for column in _columns(batch, receiver)], strict=True)


def _columns(batch: Batch, receiver: Role) -> tuple[Any, ...]:
    if receiver == _REFEREE:
        return batch.actions.epoch, batch.actions.entry
    steps = batch.steps
    return steps.epoch, steps.entry, steps.seat, steps.prompt, steps.view
