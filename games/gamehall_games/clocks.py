"""The players' clocks. They move only by the thinking times in the journal, so a replay gives the same clocks."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from gamehall_games.game import Options

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Clocks:
    """A value, so that all the games that only limit each move can share one."""

    move_ms: float
    increment_ms: float
    remaining_ms: tuple[float, ...]
    """Each seat's time for the rest of the game, as of the start of its turn."""
    allowed_ms: tuple[float, ...]
    """How long each seat may think in its present or next turn."""
    extensions: tuple[int, ...]
    """How often each seat has had more time in this turn."""

    def charged(self, seat: int, elapsed_ms: int) -> "Clocks":
        """The clocks after a seat's turn."""
        if self.remaining_ms[seat] == math.inf and not self.extensions[seat]:
            return self
        remaining_ms = self.remaining_ms[seat] - elapsed_ms + self.increment_ms
        return Clocks(
            self.move_ms,
            self.increment_ms,
            _with(self.remaining_ms, seat, remaining_ms),
            _with(self.allowed_ms, seat, min(remaining_ms, self.move_ms)),
            _with(self.extensions, seat, 0),
        )

    def extended(self, seat: int, until_ms: float) -> "Clocks":
        """The clocks when a seat may think for so long in this turn, if its time for the game lasts."""
        return replace(
            self,
            allowed_ms=_with(self.allowed_ms, seat, min(until_ms, self.remaining_ms[seat])),
            extensions=_with(self.extensions, seat, self.extensions[seat] + 1),
        )


def start_clocks(seats: int, options: Options) -> Clocks:
    return _at_start(seats, options.move_timeout_s, options.clock_s, options.increment_s)


@lru_cache(maxsize=256)
def _at_start(seats: int, move_timeout_s: float, clock_s: float, increment_s: float) -> Clocks:
    move_ms, game_ms = move_timeout_s * 1000 or math.inf, clock_s * 1000 or math.inf
    return Clocks(move_ms, increment_s * 1000, (game_ms,) * seats, (min(move_ms, game_ms),) * seats, (0,) * seats)


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
