"""Shares a gateway's turn among its connections.

What a connection brings is done in steps, each of which first states its work. A move's worth is done at once, and so
is more while the turn has room. The rest waits here, and its connection is not read meanwhile. Waiting steps are done
by fair queueing: each connection gets equal work, so a small request passes a flood.
"""

import itertools
import logging
from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Final, Protocol, TypeAlias

from gamehall_gateway.net.wire import FAILED

FREE_WORK: Final = 3
"""What each read may cause at once. The unit of work is one short request."""
WORK_PER_TURN: Final = 100
"""For all connections together, beyond what is free."""
WORK_PER_LAG_S: Final = 1000
"""A long turn has more room, or a gateway that is busy with short moves would starve the long ones."""
BYTES_PER_WORK: Final = 64
FREE_BYTES: Final = FREE_WORK * BYTES_PER_WORK - 1
"""One message of up to this size needs no step, unless its reader has others waiting."""

Steps: TypeAlias = Iterator[int]
"""Yields the work of each step before it does that step."""

log = logging.getLogger(__name__)


def work_of(message: bytes | None) -> int:
    return 1 + len(message or b"") // BYTES_PER_WORK


class Reader(Protocol):
    """The owner of some steps."""

    def set_paused(self, paused: bool) -> None:
        """Stop reading the connection, or go on."""

    def lost(self, why_dropped: str) -> None:
        """A step has raised an exception, so the connection must end."""


class Backlog:
    def __init__(self) -> None:
        self.waiting: dict[Reader, deque[Steps]] = {}
        self._next: list[tuple[int, int, int, Reader]] = []
        """A heap of each reader's next step: the share at which it is due, a tie-break, its work and the reader."""
        self._share = 0
        """The work that a reader would have had by now, had it always waited."""
        self._arrivals = itertools.count()
        self._room = WORK_PER_TURN

    def run(self, reader: Reader, steps: Steps) -> None:
        """Do the steps now or later, after any that this reader has waiting."""
        if reader in self.waiting:
            self.waiting[reader].append(steps)
            reader.set_paused(True)
            return
        spent = 0
        for work in steps:
            if (spent := spent + work) <= FREE_WORK:
                continue
            if self.waiting or self._room <= 0:
                self.waiting[reader] = deque([steps])
                self._schedule(reader, work)
                reader.set_paused(True)
                return
            self._room -= work

    def end_turn(self, lag_s: float) -> None:
        """Fill what room the turn has left with waiting steps."""
        while self._next and self._room > 0:
            self._share, _, work, reader = heappop(self._next)
            self._room -= work
            self._step(reader)
        self._room = WORK_PER_TURN + int(lag_s * WORK_PER_LAG_S)

    def _schedule(self, reader: Reader, work: int) -> None:
        heappush(self._next, (self._share + work, next(self._arrivals), work, reader))

    def _step(self, reader: Reader) -> None:
        queue = self.waiting[reader]
        try:
            while queue:
                if (work := next(queue[0], None)) is not None:
                    self._schedule(reader, work)
                    return
                queue.popleft()
        except Exception:
            log.exception("dropping a client, after a fault in its session")
            reader.lost(FAILED)
        del self.waiting[reader]
        reader.set_paused(False)
