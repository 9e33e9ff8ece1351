"""Times a program's turns, to tell whether a loss on time was its own."""

import time
from typing import Any, Final

from gamehall_clients.runner.fairness.crowding import REAL_SHARE, Core, Spent
from gamehall_clients.sdk.bots import Decide, Turn
from gamehall_clients.sdk.json_stream import Message

_ON_THE_WAY_S: Final = 0.1
"""What a turn and its answer may take together, between the referee and the runner."""


class Turns:
    """A turn begins when it reaches the runner, since a program could put off being asked."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._state: Message = {}
        self._began, self._began_at = core.spent, 0.0
        self._answered_at: float | None = None
        self._answered = Spent()
        """All the turns that it has answered."""

    def follow(self, state: Message) -> None:
        if state["your_turn"] or "changes" in state:
            self._state, self._began, self._began_at, self._answered_at = (
                state,
                self._core.spent,
                time.monotonic(),
                None,
            )

    async def ask(self, decide: Decide, turn: Turn) -> Any:
        state = self._state
        action = await decide(turn)
        if state is self._state:
            self._answered_at = time.monotonic()
            self._answered += self._core.spent - self._began
        return action

    def overdue(self) -> list[Spent]:
        """The stretches in which its time can have run out: the last turn, and with a clock all of them."""
        last = self._core.look() - self._began
        if not self._state.get("clocks_ms"):
            return [last]
        return [last, self._answered + last if self._answered_at is None else self._answered]

    def had_time_left(self) -> bool:
        """Whether, by our own clock, it has used much less than its last turn gave it."""
        if not self._state:
            return True
        if "changes" in self._state or self._state.get("time_ms") is None:
            return False
        given_s: float = self._state["time_ms"] / 1000
        used_s = (self._answered_at or time.monotonic()) - self._began_at
        return given_s - used_s > max(_ON_THE_WAY_S, REAL_SHARE * given_s)
