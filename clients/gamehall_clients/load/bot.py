"""What every protocol's load bot shares: thinking, timing the hall, and counting."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from time import perf_counter
from typing import cast

from gamehall_clients.load.plan import Plan
from gamehall_clients.load.tally import Tally

BotFactory = Callable[[], "Bot"]


class Bot(asyncio.Protocol, ABC):
    """One connection. A subclass speaks the protocol, and calls the methods here to say what is happening."""

    def __init__(self, plan: Plan, tally: Tally) -> None:
        self.tally = tally
        self.closed: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        """Done when the connection is gone; true if it ended without an error."""
        self.in_game = False
        self.has_played = False
        """On this connection, or an earlier one that it replaces."""
        self.has_left = False
        self.waiting_since: float | None = None
        """When the bot began to wait for the hall; `None` while it thinks, and once it has left."""
        self._think_s = plan.think_ms / 1000
        self._thought: asyncio.TimerHandle | None = None
        self._failed = False

    @classmethod
    @abstractmethod
    def factory(cls, plan: Plan, tally: Tally) -> BotFactory:
        """Makes the bots of one process, and holds whatever they share."""

    @abstractmethod
    def greeting(self) -> bytes:
        """The bytes that ask for a game."""

    @abstractmethod
    def next_move(self) -> bytes:
        """The bytes of a move, once the think time is over."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.send(self.greeting())

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail("dropped", str(exc or "the hall closed the connection without a result"))
        if not self.closed.done():
            self.closed.set_result(not self._failed)

    def send(self, data: bytes) -> None:
        self.waiting_since = perf_counter()
        if not self._transport.is_closing():
            self._transport.write(data)

    def begin_game(self) -> None:
        self.tally.bots_played += not self.has_played
        self.in_game = self.has_played = True
        self.tally.playing += 1
        self.waiting_since = perf_counter()

    def begin_turn(self, now: float) -> None:
        self.measure_pause(now)
        self.waiting_since = None
        if not self._think_s:
            self._move()
        elif not self._thought:  # A turn that is put again gets one move.
            self._thought = asyncio.get_running_loop().call_later(self._think_s, self._move)

    def end_game(self) -> None:
        now = perf_counter()
        if self.in_game:
            self.measure_pause(now)
            self.in_game = False
            self.tally.playing -= 1
        if self._thought:
            self._thought.cancel()
            self._thought = None
        self.waiting_since = now

    def measure_pause(self, now: float) -> float:
        """How long the bot's game has been silent, beyond the opponent's think time."""
        if self.waiting_since is None or not self.in_game:
            return 0
        pause_s = now - self.waiting_since - self._think_s
        if pause_s > self.tally.longest_pause_s:
            self.tally.longest_pause_s = pause_s
        return pause_s

    def leave(self) -> None:
        self.end_game()
        self.has_left = True
        self.waiting_since = None
        self._transport.close()

    def fail(self, cause: str, detail: str) -> None:
        """Count an error and leave, unless the bot has left already."""
        if not self.has_left:
            self._failed = True
            self.tally.count_error(cause, detail)
            self.leave()

    def _move(self) -> None:
        self._thought = None
        self.tally.moves += 1
        self.send(self.next_move())
