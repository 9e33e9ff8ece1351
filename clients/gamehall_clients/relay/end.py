"""One of the connections that a relay joins."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

_READ_BYTES: Final = 1 << 16


@dataclass(frozen=True)
class End:
    """A connection that breaks reads as one that was closed, so that its last words are still passed on."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @property
    def is_gone(self) -> bool:
        return self.writer.is_closing()

    async def receive(self) -> bytes:
        """Empty at the end."""
        try:
            return await self.reader.read(_READ_BYTES)
        except OSError:
            return b""

    async def send(self, data: bytes) -> None:
        """One write. It waits for a peer that is behind, which is what bounds the relay's buffers."""
        if data and not self.is_gone:
            self.writer.write(data)
            with suppress(OSError):
                await self.writer.drain()

    def half_close(self) -> bool:
        """False if the connection has no such thing, as with TLS."""
        if not self.writer.can_write_eof():
            return False
        with suppress(OSError):
            self.writer.write_eof()
        return True

    def close(self) -> None:
        self.writer.close()
