"""When each real-time game ticks next."""

import heapq
import math
from typing import Final

from gamehall_referee.hosted_game import HostedGame
from gamehall_referee.real_time import RealTimeHostedGame

TICKS_PER_TURN: Final = 4
"""After so many, the referee reads its sockets, so that other games stay responsive."""


class TickScheduler:
    def __init__(self, by_epoch: dict[int, HostedGame]) -> None:
        """`by_epoch` has the live games by epoch. One that leaves it stops ticking."""
        self._by_epoch = by_epoch
        self._due: list[tuple[float, int, int]] = []

    @property
    def next_at(self) -> float:
        return self._due[0][0] if self._due else math.inf

    def add(self, hosted: RealTimeHostedGame, now: float) -> None:
        # The golden ratio spreads games evenly over the period, whenever each begins, so that few wait for another.
        period_s = hosted.play.game.tick_ms / 1000
        wait_s = (hosted.epoch * 0.6180339887 % 1 * period_s - now) % period_s
        heapq.heappush(self._due, (now + wait_s, hosted.epoch, 0))

    def run(self, now: float) -> None:
        """A referee that is more than a tick behind lets its games run slow, and does not rush to catch up."""
        for _ in range(TICKS_PER_TURN):
            if self.next_at > now:
                return
            at, epoch, number = heapq.heappop(self._due)
            if isinstance(hosted := self._by_epoch.get(epoch), RealTimeHostedGame) and not hosted.ending:
                if hosted.started:
                    hosted.tick(number)
                heapq.heappush(self._due, (max(at + hosted.play.game.tick_ms / 1000, now), epoch, number + 1))
