"""Brings spectators' move lists up to date, in a small share of the referee's time.

The games take turns, a slice each. A node reads no clock, so it learns how long a slice took from the time of its next
turn, and then rests in proportion.
"""

import math
from typing import Final

from gamehall_proto.lobby_pb2 import WatchOver
from gamehall_referee.spectators import Spectators

REST_PER_WORK: Final = 3
MAX_END_DELAY_S: Final = 1
"""About how long the news of a game's end may wait for its last moves."""


class CatchUpScheduler:
    def __init__(self) -> None:
        self.behind: dict[Spectators, None] = {}
        """With the next to be served first."""
        self._ending: dict[Spectators, tuple[WatchOver, float]] = {}
        """Those of them whose game is over, each with its last message and when that is due."""
        self._worked_at: float | None = None
        self._rested_at = 0.0

    @property
    def next_at(self) -> float:
        if self._worked_at is not None:
            return self._worked_at
        return self._rested_at if self.behind else math.inf

    def update(self, spectators: Spectators) -> None:
        """Call it when a game's watchers have changed, or have been sent scenes."""
        if spectators.is_behind():
            self.behind[spectators] = None
        else:
            self.behind.pop(spectators, None)

    def finish(self, spectators: Spectators, over: WatchOver, now: float) -> None:
        """Send a game's last message once its watchers have all its moves."""
        if spectators.is_behind():
            self.behind[spectators], self._ending[spectators] = None, (over, now + MAX_END_DELAY_S)
        else:
            self.drop(spectators, over)

    def drop(self, spectators: Spectators, over: WatchOver) -> None:
        """Send it now."""
        self.behind.pop(spectators, None)
        self._ending.pop(spectators, None)
        spectators.tell(over)

    def run(self, now: float) -> None:
        """Call it from `next_at` on."""
        if self._worked_at is not None:
            self._rested_at, self._worked_at = now + REST_PER_WORK * (now - self._worked_at), None
        elif self.behind:
            self._worked_at = now
            self._serve(next(iter(self.behind)))
        while self._ending:
            spectators, (over, due) = next(iter(self._ending.items()))
            if due > now:
                break
            self.drop(spectators, over)

    def _serve(self, spectators: Spectators) -> None:
        del self.behind[spectators]
        spectators.catch_up()
        self.update(spectators)
        if spectators in self._ending and spectators not in self.behind:
            self.drop(spectators, self._ending[spectators][0])
