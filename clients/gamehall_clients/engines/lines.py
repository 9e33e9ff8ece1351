"""The part that engine protocols made of plain lines have in common."""

import asyncio
from typing import Final, cast

from gamehall_clients.engines.engine import Engine, EngineFault

MAX_UNREAD_BYTES: Final = 4 << 20


class LinePipes(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.closed = asyncio.Event()
        self._input: asyncio.WriteTransport
        self._unread = bytearray()
        self._changed = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._input = cast(asyncio.WriteTransport, cast(asyncio.SubprocessTransport, transport).get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self._unread) <= MAX_UNREAD_BYTES:
            self._unread += data
        self._changed.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        self._changed.set()

    def send(self, line: str) -> None:
        if not self._input.is_closing():
            self._input.write(f"{line}\n".encode(errors="replace"))

    async def receive(self) -> str:
        """The next line, without the space around it."""
        while b"\n" not in self._unread:
            if self.closed.is_set():
                raise EngineFault("ended")
            self._changed.clear()
            await self._changed.wait()
        if len(self._unread) > MAX_UNREAD_BYTES:
            raise EngineFault(f"wrote more than {MAX_UNREAD_BYTES} bytes unasked")
        end = self._unread.index(b"\n") + 1
        line = self._unread[:end].decode(errors="replace")
        del self._unread[:end]
        return line.strip()


class LineEngine(Engine):
    """It ends on the line `quit`."""

    pipes: LinePipes

    def __init__(self) -> None:
        self.pipes = LinePipes()

    async def quit(self) -> None:
        self.pipes.send("quit")
        await self.pipes.closed.wait()
