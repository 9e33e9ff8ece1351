"""Keeps a program that has no move to make from taking CPU time from those that have.

Between games, a quiet one is left alone. A busy one is stopped, and continued for a moment each second, to keep its
connection. Between its turns on a core that it shares, any program is stopped.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Final

UNDID_THE_PAUSE: Final = "kept using the CPU between games, although it was paused"
UNDID_A_PAUSE_IN_PLAY: Final = "kept using the CPU between its turns, although it was paused"
_SHARE: Final = 0.01
_BURST_S: Final = 0.25
_MAX_DEBT_S: Final = 1
_SHORTEST_WAIT_S, _LONGEST_WAIT_S = 0.05, 1
_STOPPED_S: Final = 1
_MAX_USED_WHILE_STOPPED_S: Final = 0.5
_SETTLING_S: Final = 0.03
"""What a stopped program may seem to use: CPU time is counted in ticks, and a system call runs to its end."""
_SETTLING_IN_PLAY_S: Final = 0.1
"""The same just after a move, when it may be freeing all its memory."""


async def throttle(used_s: Callable[[], float], stop: Callable[[], Awaitable[None]], go_on: Callable[[], None]) -> None:
    """`used_s` gives the CPU time since its last call. Returns only if the program keeps undoing `stop`."""
    credit_s, wait_s, escaped_s = _BURST_S, _SHORTEST_WAIT_S, 0.0
    used_s()
    while escaped_s < _MAX_USED_WHILE_STOPPED_S:
        began = time.monotonic()
        if credit_s >= 0:
            await asyncio.sleep(wait_s)
            spent_s = used_s()
            wait_s = _SHORTEST_WAIT_S if spent_s > _SETTLING_S else min(2 * wait_s, _LONGEST_WAIT_S)
        else:
            await stop()
            spent_s = used_s()
            await asyncio.sleep(_STOPPED_S)
            escaped_s = max(0, escaped_s + used_s() - _SETTLING_S)
            go_on()
            await asyncio.sleep(_STOPPED_S * _SHARE)
        credit_s = min(_BURST_S, max(-_MAX_DEBT_S, credit_s + (time.monotonic() - began) * _SHARE - spent_s))


class PausesInPlay:
    """Adds up the CPU time that a program uses while it is stopped between its turns."""

    def __init__(self) -> None:
        self._escaped_s = self._allowed_s = 0.0

    def begin(self, cpu_s: float) -> None:
        """`cpu_s` is all that it has used since its start."""
        self._allowed_s = cpu_s + _SETTLING_IN_PLAY_S

    def are_undone(self, cpu_s: float) -> bool:
        self._escaped_s += max(0, cpu_s - self._allowed_s)
        self._allowed_s = max(cpu_s, self._allowed_s)
        return self._escaped_s >= _MAX_USED_WHILE_STOPPED_S
