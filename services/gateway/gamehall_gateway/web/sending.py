"""Sends answers a piece at a time, and bounds the memory that they take while their readers are slow.

Past the bound, the reader who has taken nothing for longest is dropped. To refuse newcomers instead would let a few
slow readers lock everybody out.
"""

import asyncio
import logging
import socket
from collections import Counter, OrderedDict
from contextlib import suppress
from typing import Final

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from gamehall_bus.process.logs import Throttle

MAX_UNSENT_BYTES: Final = 64 << 20
PIECE_BYTES: Final = 1 << 16
_TCP_NOTSENT_LOWAT: Final = getattr(socket, "TCP_NOTSENT_LOWAT", 25)
"""Linux's number, which conda's Python does not know."""

_trouble = Throttle(logging.getLogger(__name__))


class Sender:
    def __init__(self) -> None:
        self._bodies: OrderedDict[asyncio.Transport, bytes] = OrderedDict()
        """By reader. The one who has waited longest for its present piece is first."""
        self._readers: Counter[int] = Counter()
        """By the `id` of a body, since one that is shared is in memory once."""
        self.unsent_bytes = 0

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        whole = await handler(request)
        if not isinstance(whole, web.Response) or (transport := request.transport) is None:
            return whole
        # aiohttp keeps a connection's last response, so the one that it gets has no body.
        response = web.StreamResponse(status=whole.status, headers=whole.headers)
        body = whole.body if isinstance(whole.body, bytes) else b""
        response.content_length = len(body)
        if whole.keep_alive is False:
            response.force_close()
        if request.method == hdrs.METH_HEAD:
            body = b""
        self._hold(transport, body)
        try:
            with suppress(ConnectionError):
                await self._send(request, transport, response, body)
        finally:
            self._release(transport)
        return response

    async def _send(
        self, request: web.Request, transport: asyncio.Transport, response: web.StreamResponse, body: bytes
    ) -> None:
        if transport.is_closing():
            return
        _buffer_little(transport)
        await response.prepare(request)
        for start in range(0, len(body), PIECE_BYTES):
            await response.write(body[start : start + PIECE_BYTES])
            await request.writer.drain()
            if transport not in self._bodies:
                return
            self._bodies.move_to_end(transport)
        await response.write_eof()

    def _hold(self, transport: asyncio.Transport, body: bytes) -> None:
        self.unsent_bytes += self._cost(body)
        self._readers[id(body)] += 1
        self._bodies[transport] = body
        while self.unsent_bytes > MAX_UNSENT_BYTES and (slowest := next(iter(self._bodies))) is not transport:
            _trouble.warn("dropping web clients that do not read their answers")
            self._release(slowest)
            slowest.abort()

    def _release(self, transport: asyncio.Transport) -> None:
        if (body := self._bodies.pop(transport, None)) is not None:
            self._readers[id(body)] -= 1
            if not self._readers[id(body)]:
                del self._readers[id(body)]
            self.unsent_bytes -= self._cost(body)

    def _cost(self, body: bytes) -> int:
        """Of one more reader: its copy of a piece, and the body unless another has it."""
        return min(len(body), PIECE_BYTES) + (0 if id(body) in self._readers else len(body))


def _buffer_little(transport: asyncio.Transport) -> None:
    """What the transport or the kernel holds is not counted, and the kernel would take megabytes for each reader."""
    transport.set_write_buffer_limits(high=1)
    with suppress(OSError, AttributeError):
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, PIECE_BYTES)
