"""Times a program's turns, to tell whether a loss on time was its own."""

import asyncio
import time
from typing import Any, Final

from gamehall_clients.runner.fairness.spent import REAL_SHARE, Spent, TimedCore
from gamehall_clients.sdk.bots import Decide, Turn
from gamehall_clients.sdk.json_stream import Message

MAKE_UP_S: Final = 30
_FORECAST_AFTER_S: Final = 5
_LOOK_EVERY_S: Final = 0.05
_UNCOUNTED_S: Final = 0.5
"""The kernel counts a thread's wait for its core only when the wait has ended."""
_ON_THE_WAY_S: Final = 0.1
"""What a turn and its answer may take together, between the referee and the runner."""
_ON_ONE_MACHINE_S: Final = 0.005
"""The same where the hall is on the runner's machine. A program must allow for that much."""


class Turns:
    """A turn begins when it reaches the runner, since a program could put off being asked."""

    def __init__(self, core: TimedCore) -> None:
        self._core = core
        self._state: Message = {}
        self._began, self._began_at = core.spent, 0.0
        self._answered_at: float | None = None
        self._thinking: asyncio.Future[Any] | None = None
        self._asked: Message | None = None
        """The turn that `_thinking` is about."""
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
        """If this is cancelled, the program thinks on until `stop`."""
        state, self._thinking = self._state, asyncio.ensure_future(decide(turn))
        self._asked = state
        action = await asyncio.shield(self._thinking)
        if state is self._state:
            self._answered_at = time.monotonic()
            self._answered += self._core.spent - self._began
        return action

    async def stop(self) -> None:
        if self._thinking:
            self._thinking.cancel()
            await asyncio.gather(self._thinking, return_exceptions=True)

    async def is_too_slow_anyway(self, overdue: list[Spent]) -> bool:
        """Whether it has no answer even when it has been given the time that others took from it.

        Otherwise a program that never answers could never lose on a busy machine. The wait ends early if that time
        comes too slowly to be made up within `MAKE_UP_S`, since other games are waiting for the core.
        """
        owed_s = max((spent.taken_s() for spent in overdue if spent.is_crowded()), default=0)
        began = self._core.spent
        while owed_s and self._thinking and not self._thinking.done():
            since = self._core.spent - began
            if (given_s := max(since.own_s, since.wall_s - since.taken_s() - _UNCOUNTED_S)) >= owed_s:
                return True
            if since.wall_s >= _FORECAST_AFTER_S and given_s / since.wall_s < owed_s / MAKE_UP_S:
                break
            await asyncio.wait([self._thinking], timeout=_LOOK_EVERY_S)
        return False

    def overdue(self, start_up: Spent | None = None) -> list[Spent]:
        """The stretches in which its time can have run out: the last turn, and with a clock all of them.

        `start_up` is given if the program had to finish that in its first turn.
        """
        last = self._core.look() - self._began
        has_clocks = any(clock_ms is not None for clock_ms in self._state.get("clocks_ms") or ())
        if self._answered != Spent() and not has_clocks:
            return [last]
        turns = self._answered + last if self._answered_at is None else self._answered
        return [last, turns, *([start_up + turns] if start_up else [])]

    @property
    def unanswered_s(self) -> float:
        """For how long its turn has been waiting, if one is."""
        return time.monotonic() - self._began_at if self._state and self._answered_at is None else 0

    @property
    def is_real_time(self) -> bool:
        return "changes" in self._state

    async def answers_in_its_own_time(self) -> bool:
        """Whether it answers within what its last turn gave it, counting only from when that reached the runner.

        The time for which the runner was held up is not counted either. So this may wait, for at most `MAKE_UP_S`.
        """
        if self.is_real_time or (self._state and self._state.get("time_ms") is None):
            return False
        if self._asked is not self._state or not self._thinking:
            return True
        given_s: float = self._state["time_ms"] / 1000 - _ON_ONE_MACHINE_S
        due_at = self._began_at + given_s + (self._core.look() - self._began).lost_s
        if self._answered_at is not None:
            return self._answered_at < due_at
        if (left_s := due_at - time.monotonic()) > 0:
            await asyncio.wait([self._thinking], timeout=min(left_s, MAKE_UP_S))
        return left_s > 0 and self._thinking.done()

    def had_time_left(self) -> bool:
        """Whether, by our own clock, it has used much less than its last turn gave it."""
        if not self._state:
            return True
        if "changes" in self._state or self._state.get("time_ms") is None:
            return False
        given_s: float = self._state["time_ms"] / 1000
        used_s = (self._answered_at or time.monotonic()) - self._began_at
        return given_s - used_s > max(_ON_THE_WAY_S, REAL_SHARE * given_s)
