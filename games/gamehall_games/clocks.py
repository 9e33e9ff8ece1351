"""The players' clocks. They move only by the thinking times in the journal, so a replay gives the same clocks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from gamehall_games.game import Options
from gamehall_proto.journal_pb2 import SeatClock

T = TypeVar("T")


class Control(NamedTuple):
    """One seat's time control. A time with no limit is infinite."""

    base_ms: float
    increment_ms: float
    moves: int
    """After so many of the seat's moves, `base_ms` is added again. With 0 it never is."""
    move_ms: float


@dataclass(frozen=True, slots=True)
class Clocks:
    """A value, so that all the games that only limit each move can share one."""

    controls: tuple[Control, ...]
    remaining_ms: tuple[float, ...]
    """Each seat's time for the rest of the game or of its period, as of the start of its turn."""
    allowed_ms: tuple[float, ...]
    """How long each seat may think in its present or next turn."""
    extensions: tuple[int, ...]
    """How often each seat has had more time in this turn."""
    moves_to_go: tuple[int, ...]
    """How many moves each seat has left to make in its period. 0 if it has no periods."""

    def charged(self, seat: int, elapsed_ms: int) -> "Clocks":
        """The clocks after a seat's turn."""
        extensions, moves_to_go = self.extensions, self.moves_to_go
        if extensions[seat]:
            extensions = _with(extensions, seat, 0)
        elif self.remaining_ms[seat] == math.inf:
            return self
        base_ms, increment_ms, moves, move_ms = self.controls[seat]
        remaining_ms = self.remaining_ms[seat] - elapsed_ms + increment_ms
        if moves:
            if moves_to_go[seat] == 1:
                remaining_ms += base_ms
            moves_to_go = _with(moves_to_go, seat, moves_to_go[seat] - 1 or moves)
        return Clocks(
            self.controls,
            _with(self.remaining_ms, seat, remaining_ms),
            _with(self.allowed_ms, seat, min(remaining_ms, move_ms)),
            extensions,
            moves_to_go,
        )

    def extended(self, seat: int, until_ms: float) -> "Clocks":
        """The clocks when a seat may think for so long in this turn, if its time for the game lasts."""
        return replace(
            self,
            allowed_ms=_with(self.allowed_ms, seat, min(until_ms, self.remaining_ms[seat])),
            extensions=_with(self.extensions, seat, self.extensions[seat] + 1),
        )


def start_clocks(seats: int, options: Options) -> Clocks:
    """The same for every seat."""
    return _alike(seats, options.move_timeout_s, options.clock_s, options.increment_s)


def start_seat_clocks(clocks: Iterable[SeatClock]) -> Clocks:
    """Increments and periods mean nothing to a seat that has no time for the game."""
    return _at_start(
        tuple(
            Control(each.base_ms, each.increment_ms, each.moves, each.move_ms or math.inf)
            if each.base_ms
            else Control(math.inf, 0, 0, each.move_ms or math.inf)
            for each in clocks
        )
    )


@lru_cache(maxsize=256)
def _alike(seats: int, move_timeout_s: float, clock_s: float, increment_s: float) -> Clocks:
    control = Control(clock_s * 1000 or math.inf, increment_s * 1000, 0, move_timeout_s * 1000 or math.inf)
    return _at_start((control,) * seats)


def _at_start(controls: tuple[Control, ...]) -> Clocks:
    return Clocks(
        controls,
        remaining_ms=tuple(each.base_ms for each in controls),
        allowed_ms=tuple(min(each.base_ms, each.move_ms) for each in controls),
        extensions=(0,) * len(controls),
        moves_to_go=tuple(each.moves for each in controls),
    )


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
