"""Keeps a flood of public reads off the matchmaker.

Reads go to it at a limited pace, and those that are alike and wait together share one answer. That answer is asked for
after they have all arrived, so unlike a cache's it is never stale. The busier the port, the more is shared.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Final

from gamehall_proto.errors import HallError

READS_PER_S: Final = 100
BYTES_PER_S: Final = 2 << 20
"""A long answer, such as a large tournament's, costs the matchmaker more, and so counts for more."""
BURST_S: Final = 1.0
MAX_WAITING: Final = 256
"""Reads that differ."""

Fetch = Callable[[], Awaitable[bytes]]


class SharedReads:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[Hashable, asyncio.Task[bytes]] = {}
        self._turn = asyncio.Lock()
        self._spent_until = 0.0

    async def read(self, key: Hashable, fetch: Fetch) -> bytes:
        """What `fetch` gives, or the `fetch` of another read with this key."""
        if key not in self._waiting:
            if len(self._waiting) >= MAX_WAITING:
                raise HallError("too_many_requests", f"{MAX_WAITING} different reads are already waiting")
            self._waiting[key] = asyncio.create_task(self._fetch_in_turn(key, fetch))
        return await asyncio.shield(self._waiting[key])

    async def _fetch_in_turn(self, key: Hashable, fetch: Fetch) -> bytes:
        async with self._turn:
            if (wait_s := self._spent_until - BURST_S - self._loop.time()) > 0:
                await asyncio.sleep(wait_s)
            self._spend(1 / READS_PER_S)
        del self._waiting[key]
        answer = await fetch()
        self._spend(len(answer) / BYTES_PER_S)
        return answer

    def _spend(self, seconds: float) -> None:
        self._spent_until = max(self._spent_until, self._loop.time()) + seconds
