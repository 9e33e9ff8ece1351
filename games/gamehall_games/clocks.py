"""The players' clocks. They move only by the thinking times in the journal, so a replay gives the same clocks."""

import math

from gamehall_games.game import Options


class Clocks:
    __slots__ = ("_extensions", "_increment_ms", "_move_ms", "_options", "allowed_ms", "remaining_ms")

    def __init__(self, seats: int, options: Options) -> None:
        self._options = options
        self._move_ms = options.move_timeout_s * 1000 or math.inf
        self._increment_ms = options.increment_s * 1000
        self._extensions = [0] * seats
        self.remaining_ms = [options.clock_s * 1000 or math.inf] * seats
        """Each seat's time for the rest of the game, as of the start of its turn."""
        self.allowed_ms = [min(self._move_ms, self.remaining_ms[0])] * seats
        """How long each seat may think in its present or next turn."""

    def charge(self, seat: int, elapsed_ms: int) -> None:
        """End a seat's turn."""
        remaining_ms = self.remaining_ms[seat] = self.remaining_ms[seat] - elapsed_ms + self._increment_ms
        self.allowed_ms[seat] = remaining_ms if remaining_ms < self._move_ms else self._move_ms
        self._extensions[seat] = 0

    def extend(self, seat: int, elapsed_ms: int) -> bool:
        """Give a seat more time for this move, unless it has had all that it may."""
        if self._extensions[seat] >= self._options.max_extensions:
            return False
        self._extensions[seat] += 1
        self.allowed_ms[seat] = min(elapsed_ms + self._options.extension_s * 1000, self.remaining_ms[seat])
        return True
