"""One of the connections that a relay joins."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Final, Literal

_READ_BYTES: Final = 1 << 16


@dataclass(eq=False)
class End:
    """A connection that breaks reads as one that was closed, so that its last words are still passed on."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    closed_by: Literal["", "relay", "peer", "break"] = ""
    """Whichever came first. A reset is the peer's doing if we may have caused it, by falling behind."""
    _was_behind: bool = False

    @property
    def is_gone(self) -> bool:
        return self.writer.is_closing()

    async def receive(self) -> bytes:
        """Empty at the end."""
        self._was_behind |= self.reader.exception() is not None
        try:
            data = await self.reader.read(_READ_BYTES)
        except OSError:
            self.closed_by = self.closed_by or ("peer" if self._was_behind else "break")
            return b""
        self._was_behind |= len(data) == _READ_BYTES
        if not data:
            self.closed_by = self.closed_by or "peer"
        return data

    async def send(self, data: bytes) -> None:
        """One write. It waits for a peer that is behind, which is what bounds the relay's buffers."""
        if data and not self.is_gone:
            self.writer.write(data)
            with suppress(OSError):
                await self.writer.drain()

    def half_close(self) -> bool:
        """False if the connection has no such thing, as with TLS."""
        self.closed_by = self.closed_by or "relay"
        if not self.writer.can_write_eof():
            return False
        with suppress(OSError):
            self.writer.write_eof()
        return True

    def close(self) -> None:
        self.closed_by = self.closed_by or "relay"
        self.writer.close()
