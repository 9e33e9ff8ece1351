"""Measures the time for which this process did not run, and decides which games are played again for that."""

import asyncio
import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Final

from gamehall_clients.runner.fairness.spent import Spent

STOP_S: Final = 0.5
"""A hold-up of this length is a stop, such as by Ctrl-Z or a laptop's lid."""
MAX_REPLAYS: Final = 3
MAX_REPLAYS_AFTER_STOPS: Final = 20
"""Both are of one player's games in a row. Then its loss counts, so that a match ends on any machine."""
_LOOK_EVERY_S: Final = 0.025
_LATE_S: Final = 0.005


class HoldUps:
    def __init__(self) -> None:
        self._lost_s, self._stops = 0.0, 0
        self._looked_at: float | None = None

    async def watch(self) -> None:
        """Until cancelled."""
        self._looked_at = time.monotonic()
        try:
            while True:
                await asyncio.sleep(_LOOK_EVERY_S)
                self.look()
        finally:
            self._looked_at = None

    @property
    def stops(self) -> int:
        """So far."""
        self.look()
        return self._stops

    def look(self) -> Spent:
        now = time.monotonic()
        if self._looked_at is not None:
            # All of the gap, since the hold-up may have begun at any time in it.
            if (gap_s := now - self._looked_at) >= _LOOK_EVERY_S + _LATE_S:
                self._lost_s += gap_s
                self._stops += gap_s >= STOP_S
            self._looked_at = now
        return Spent(wall_s=now, lost_s=self._lost_s)


@dataclass(frozen=True)
class TrustedCore:
    """Where a program of the user's own plays. Other work on the machine is the user's affair, and is not measured."""

    number: int | None
    hold_ups: HoldUps

    @property
    def spent(self) -> Spent:
        return self.hold_ups.look()

    def look(self) -> Spent:
        return self.hold_ups.look()


class Replays:
    """Counts, by a player's name, its games in a row that were played again. Those that overlap count as one."""

    def __init__(self) -> None:
        self._in_a_row: Counter[str] = Counter()

    def before(self, names: Collection[str]) -> dict[str, int]:
        """Call it as a game begins."""
        return {name: self._in_a_row[name] for name in names}

    def allows(self, before: dict[str, int], held_up: Collection[str], *, was_stopped: bool) -> bool:
        """Whether the game is played again for the players that were held up in it, if any."""
        most = MAX_REPLAYS_AFTER_STOPS if was_stopped else MAX_REPLAYS
        if excused := [name for name in held_up if before[name] < most]:
            self._in_a_row |= Counter({name: before[name] + 1 for name in excused})
        else:
            for name in before:
                del self._in_a_row[name]
        return bool(excused)
