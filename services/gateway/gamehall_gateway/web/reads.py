"""Keeps a flood of requests off the matchmaker, and gives each visitor a fair share of what gets through.

A read waits first for its visitor's own pace, and then in one queue with the others for the port's, which is higher.
So no visitor can use up the port's pace, or have more than a few places in that queue.

Reads that are alike and wait together share one answer. That answer is asked for after they have all arrived, so unlike
a cache's it is never stale. The busier the port, the more is shared.
"""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from gamehall_gateway.net.address_limits import MAX_REMEMBERED
from gamehall_proto.errors import HallError

READS_PER_S: Final = 100
BYTES_PER_S: Final = 2 << 20
"""A long answer, such as a large tournament's, costs the matchmaker more, and so counts for more."""
BURST_S: Final = 1.0
PORT_SHARES: Final = 2
"""The port's pace is that of this many visitors."""
PORT_BURST_S: Final = 10.0
"""Enough for one visitor's longest answer to keep nobody else waiting."""
MAX_WAITING: Final = 256
"""One visitor's reads that differ."""
CROWDED: Final = 1024
"""With this many reads waiting in all, a visitor may have only one."""
MAX_WAIT_S: Final = 30


class Answer(NamedTuple):
    body: bytes
    name: str = ""
    """If it is a file."""


Fetch = Callable[[], Awaitable[Answer]]


class _Pace:
    def __init__(self, shares: int, at_once: int, burst_s: float) -> None:
        self._shares = shares
        self._burst_s = burst_s
        self._places = asyncio.Semaphore(at_once)
        self._queue = asyncio.Lock()
        self._spent_until = 0.0
        self._now = asyncio.get_running_loop().time
        self.waiting = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._places:
            async with self._queue:
                while (wait_s := self._spent_until - self._burst_s - self._now()) > 0:
                    await asyncio.sleep(wait_s)
                self.spend(1 / READS_PER_S)
            yield

    def spend(self, seconds: float) -> None:
        self._spent_until = max(self._spent_until, self._now()) + seconds / self._shares


@dataclass
class _Read:
    answer: asyncio.Future[Answer]
    turns: dict[_Pace, asyncio.Task[None]] = field(default_factory=dict)
    """One for each visitor who waits. The first whose turn comes fetches for all."""


class SharedReads:
    def __init__(self, at_once: int, speed: int = 1) -> None:
        """A visitor may have `at_once` reads under way. Their cost is known only when they are answered.

        `speed` multiplies each visitor's pace and the port's.
        """
        self._at_once = at_once
        self._speed = speed
        self._port = _Pace(PORT_SHARES * speed, PORT_SHARES * at_once, PORT_BURST_S)
        self._visitors: OrderedDict[Hashable, _Pace] = OrderedDict()
        self._waiting: dict[Hashable, _Read] = {}

    async def read(self, visitor: Hashable, key: Hashable, fetch: Fetch) -> Answer:
        """What `fetch` gives, or the `fetch` of another read with this key."""
        pace = self._pace_of(visitor)
        read = self._waiting.get(key) or _Read(asyncio.get_running_loop().create_future())
        if pace not in read.turns:
            if pace.waiting >= (1 if self._port.waiting >= CROWDED else MAX_WAITING):
                raise HallError("too_many_requests", f"{pace.waiting} requests from your address are already waiting")
            self._waiting[key] = read
            read.turns[pace] = asyncio.create_task(self._fetch_in_turn(pace, key, read, fetch))
            self._count(pace, 1)
        return await asyncio.shield(read.answer)

    async def _fetch_in_turn(self, pace: _Pace, key: Hashable, read: _Read, fetch: Fetch) -> None:
        try:
            async with asyncio.timeout(MAX_WAIT_S) as deadline, pace.turn(), self._port.turn():
                deadline.reschedule(None)
                self._stop_waiting(key)
                answer = await fetch()
                for each in (pace, self._port):
                    each.spend(len(answer.body) / BYTES_PER_S)
                read.answer.set_result(answer)
        except Exception as error:
            if deadline.expired():
                self._stop_waiting(key)
            late = HallError("too_many_requests", f"this request waited {MAX_WAIT_S} s for its turn")
            read.answer.set_exception(late if deadline.expired() else error)

    def _stop_waiting(self, key: Hashable) -> None:
        for pace, task in self._waiting.pop(key).turns.items():
            self._count(pace, -1)
            if task is not asyncio.current_task():
                task.cancel()

    def _count(self, pace: _Pace, change: int) -> None:
        pace.waiting += change
        self._port.waiting += change

    def _pace_of(self, visitor: Hashable) -> _Pace:
        pace = self._visitors[visitor] = self._visitors.get(visitor) or _Pace(self._speed, self._at_once, BURST_S)
        self._visitors.move_to_end(visitor)
        if len(self._visitors) > MAX_REMEMBERED:
            self._visitors.popitem(last=False)
        return pace
