"""When each real-time game ticks next."""

import heapq
import math
from typing import Final

from gamehall_referee.hosted_game import Table
from gamehall_referee.real_time import RealTimeTable

TICKS_PER_TURN: Final = 4
"""After so many, the referee reads its sockets, so that other games stay responsive."""


class Metronome:
    def __init__(self, tables: dict[int, Table]) -> None:
        """`tables` has the live games by epoch. One that leaves it stops ticking."""
        self._tables = tables
        self._due: list[tuple[float, int, int]] = []

    @property
    def next_at(self) -> float:
        return self._due[0][0] if self._due else math.inf

    def add(self, table: RealTimeTable, now: float) -> None:
        # The golden ratio spreads games evenly over the period, whenever each begins, so that few wait for another.
        period_s = table.play.game.tick_ms / 1000
        wait_s = (table.epoch * 0.6180339887 % 1 * period_s - now) % period_s
        heapq.heappush(self._due, (now + wait_s, table.epoch, 0))

    def run(self, now: float) -> None:
        """A referee that is more than a tick behind lets its games run slow, and does not rush to catch up."""
        for _ in range(TICKS_PER_TURN):
            if self.next_at > now:
                return
            at, epoch, number = heapq.heappop(self._due)
            if isinstance(table := self._tables.get(epoch), RealTimeTable) and not table.ending:
                if table.started:
                    table.tick(number)
                heapq.heappush(self._due, (max(at + table.play.game.tick_ms / 1000, now), epoch, number + 1))
