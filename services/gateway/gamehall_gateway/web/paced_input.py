"""Gives aiohttp a WebSocket's bytes at the pace of the gateway's backlog.

The loop's transport would read 256 KB at a time, which can be 40,000 frames.
"""

import asyncio
from collections.abc import Callable
from typing import Final, cast

from gamehall_gateway.net.backlog import Backlog
from gamehall_gateway.net.connections import READ_BYTES

_BYTES_PER_WORK: Final = 32
_buffer: Final = memoryview(bytearray(READ_BYTES))
"""One serves every socket, since each read is copied out at once."""


class PacedInput(asyncio.BufferedProtocol):
    """Takes the place of the transport's protocol, and passes everything on to it."""

    def __init__(self, transport: asyncio.Transport, backlog: Backlog, begin_turn: Callable[[], None]) -> None:
        self._transport = transport
        self._handler = cast(asyncio.Protocol, transport.get_protocol())
        self._backlog = backlog
        self._begin_turn = begin_turn

    def get_buffer(self, sizehint: int) -> memoryview:
        return _buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._handler.data_received(bytes(_buffer[:nbytes]))
        # If aiohttp has paused the transport, it is for aiohttp to resume it.
        if self._transport.is_reading():
            self._begin_turn()
            self._backlog.run(self, iter([nbytes // _BYTES_PER_WORK]))

    def set_paused(self, paused: bool) -> None:
        if not self._transport.is_closing():
            (self._transport.pause_reading if paused else self._transport.resume_reading)()

    def lost(self, why_dropped: str) -> None:
        self._transport.abort()

    def eof_received(self) -> bool | None:
        return self._handler.eof_received()

    def pause_writing(self) -> None:
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        self._handler.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._handler.connection_lost(exc)
