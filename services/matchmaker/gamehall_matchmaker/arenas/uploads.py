"""The parts of submissions that are on their way from a web port."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from gamehall_bus.node import Node
from gamehall_bus.rate_limit import RateLimit
from gamehall_matchmaker.arenas.allowances import try_again_in
from gamehall_proto.arena.files import MAX_SENT_BYTES
from gamehall_proto.arena.spec import MAX_UPLOADS_PER_HOUR
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import PART_BYTES

MAX_UPLOADS: Final = 2
"""Of one entrant at once. A further one takes the place of the oldest."""
MAX_BUFFERED_BYTES: Final = 256 << 20
EXPIRES_AFTER_S: Final = 60
"""Since an upload's latest part."""


class Uploader(NamedTuple):
    arena: int
    entrant: int


@dataclass(slots=True)
class _Upload:
    expires_at: float = 0
    parts: dict[int, bytes] = field(default_factory=dict)


class Uploads:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._uploads: dict[Uploader, dict[str, _Upload]] = {}
        self._paces: dict[Uploader, RateLimit] = {}
        self.buffered_bytes = 0

    def begin(self, uploader: Uploader) -> None:
        """Uploads that are refused, or that make no new version, are work for the web port too."""
        now, pace = self._node.now, RateLimit(MAX_UPLOADS_PER_HOUR / 3600, MAX_UPLOADS_PER_HOUR)
        if not (pace := self._paces.setdefault(uploader, pace)).spend(now):
            why = f"an entrant begins at most {MAX_UPLOADS_PER_HOUR} uploads in an hour"
            raise HallError("conflict", f"{why}; {try_again_in(pace.ready_at - now)}")

    def add(self, uploader: Uploader, nonce: str, part: int, data: bytes) -> None:
        if len(data) > PART_BYTES or part * PART_BYTES + len(data) > MAX_SENT_BYTES or not data:
            raise HallError(
                "too_large", f"a submission has at most {MAX_SENT_BYTES >> 20} MB, in parts of 1 to {PART_BYTES} bytes"
            )
        theirs = self._uploads.get(uploader, {})
        if nonce not in theirs and len(theirs) >= MAX_UPLOADS:
            self.discard(uploader, next(iter(theirs)))
        if self.buffered_bytes + len(data) > MAX_BUFFERED_BYTES:
            self.discard(uploader, nonce)
            raise HallError("too_many_requests", "the hall is receiving too many submissions; try again in a minute")
        upload = self._uploads.setdefault(uploader, {}).setdefault(nonce, _Upload())
        self.buffered_bytes += len(data) - len(upload.parts.get(part, b""))
        upload.parts[part], upload.expires_at = data, self._node.now + EXPIRES_AFTER_S

    def whole(self, uploader: Uploader, nonce: str, count: int) -> list[bytes]:
        parts = self._uploads.get(uploader, {}).get(nonce, _Upload()).parts
        if not all(part in parts for part in range(count)):
            raise HallError("unavailable", "the hall has lost a part of the submission; send it again")
        return [parts[part] for part in range(count)]

    def discard(self, uploader: Uploader, nonce: str) -> None:
        if upload := (theirs := self._uploads.get(uploader, {})).pop(nonce, None):
            self.buffered_bytes -= sum(map(len, upload.parts.values()))
            if not theirs:
                del self._uploads[uploader]

    def expire(self) -> None:
        for uploader, theirs in list(self._uploads.items()):
            for nonce in [nonce for nonce, upload in theirs.items() if upload.expires_at <= self._node.now]:
                self.discard(uploader, nonce)
