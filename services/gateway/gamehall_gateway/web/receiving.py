"""Bounds the memory that aiohttp takes for what clients have sent: bodies, headers, pipelined requests and frames.

aiohttp does not tell what it holds, and keeps a connection's last request. So every byte counts until its connection
ends, and one that has gone past its allowance is closed after its answer. A WebSocket's count ends with each message.

Past the bound, the client who has been over its allowance for longest is dropped. To refuse newcomers instead would let
a few slow senders lock the organiser out.
"""

import asyncio
import logging
from collections import Counter, OrderedDict
from typing import Final

from aiohttp import web
from aiohttp.typedefs import Handler

from gamehall_bus.process.logs import Throttle

ALLOWANCE_BYTES: Final = 32 << 10
"""For each connection. A client that stays within it is never dropped."""
MAX_EXCESS_BYTES: Final = 64 << 20
"""Beyond their allowances, for all connections together."""

_trouble = Throttle(logging.getLogger(__name__))


class Receiver:
    def __init__(self) -> None:
        self._received: Counter[asyncio.Transport] = Counter()
        self._excess: OrderedDict[asyncio.Transport, int] = OrderedDict()
        """The first to go over its allowance is first."""
        self._excess_bytes = 0

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        response = await handler(request)
        if request.transport in self._excess:
            response.force_close()
        return response

    def hold(self, transport: asyncio.Transport, size: int) -> None:
        self._received[transport] += size
        if (excess := self._received[transport] - ALLOWANCE_BYTES) > 0:
            self._excess_bytes += excess - self._excess.get(transport, 0)
            self._excess[transport] = excess
        while self._excess_bytes > MAX_EXCESS_BYTES:
            _trouble.warn("dropping web clients whose long requests take too much memory")
            slowest = next(iter(self._excess))
            self.release(slowest)
            slowest.abort()

    def hand_over(self, transport: asyncio.Transport, size: int) -> None:
        """So many of its bytes have been read from aiohttp, and are counted elsewhere."""
        if received := self._received[transport]:
            if received - size > ALLOWANCE_BYTES:
                self.hold(transport, -size)
            else:
                self.release(transport)
                self.hold(transport, max(received - size, 0))

    def release(self, transport: asyncio.Transport) -> None:
        del self._received[transport]
        self._excess_bytes -= self._excess.pop(transport, 0)
