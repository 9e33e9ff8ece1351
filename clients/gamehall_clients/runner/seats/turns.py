"""Times a program's turns, to tell whether a loss on time was its own."""

import time
from typing import Any, Final

from gamehall_clients.runner.fairness.crowding import REAL_SHARE, Core, Spent
from gamehall_clients.sdk.bots import Decide, Turn

_ON_THE_WAY_S: Final = 0.1
"""What a turn and its answer may take together, between the referee and the runner."""


class Turns:
    def __init__(self, decide: Decide, core: Core) -> None:
        self._decide, self._core = decide, core
        self._turn: Turn | None = None
        self._began = core.spent
        self._asked_at = 0.0
        self._answered_at: float | None = None
        self._answered = Spent()
        """All the turns that it has answered."""

    async def decide(self, turn: Turn) -> Any:
        self._turn, self._began, self._asked_at, self._answered_at = turn, self._core.spent, time.monotonic(), None
        action = await self._decide(turn)
        self._answered_at = time.monotonic()
        self._answered += self._core.spent - self._began
        return action

    def overdue(self) -> list[Spent]:
        """The stretches in which its time can have run out: the last turn, and with a clock all of them."""
        last = self._core.look() - self._began
        if not (self._turn and self._turn.clocks_ms):
            return [last]
        return [last, self._answered + last if self._answered_at is None else self._answered]

    def had_time_left(self) -> bool:
        """Whether, by our own clock, it has used much less than its last turn gave it."""
        if not self._turn:
            return True
        if self._turn.real_time or self._turn.time_ms is None:
            return False
        given_s, used_s = self._turn.time_ms / 1000, (self._answered_at or time.monotonic()) - self._asked_at
        return given_s - used_s > max(_ON_THE_WAY_S, REAL_SHARE * given_s)
