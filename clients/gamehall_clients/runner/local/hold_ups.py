"""Measures the time for which this process did not run, and decides which games are played again for that."""

import asyncio
import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Final, TypeAlias

from gamehall_clients.runner.fairness.spent import Spent

STOP_S: Final = 0.5
"""A hold-up of this length is a stop, such as by Ctrl-Z or a laptop's lid."""
MAX_REPLAYS: Final = 3
MAX_REPLAYS_AFTER_STOPS: Final = 20
"""Both are of one player's games in a row from one seat. Then its loss counts, so that a match ends on any machine."""
_LOOK_EVERY_S: Final = 0.025
_LATE_S: Final = 0.005

Seated: TypeAlias = tuple[str, int]
"""A player's name and its seat."""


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
    """Counts the games in a row in which a player was held up. Those that overlap count as one.

    The count is by seat too, since a pair is played again as a whole, and its other game may go well each time.
    """

    def __init__(self) -> None:
        self._in_a_row: Counter[Seated] = Counter()

    def before(self, players: Collection[Seated]) -> dict[Seated, int]:
        """Call it as a game begins."""
        return {player: self._in_a_row[player] for player in players}

    def allows(self, before: Mapping[Seated, int], held_up: Collection[Seated], *, was_stopped: bool) -> bool:
        """Whether the game is played again for the players that were held up in it, if any."""
        for player, count in before.items():
            self._in_a_row[player] = max(self._in_a_row[player], count + 1) if player in held_up else 0
        return any(before[player] < (MAX_REPLAYS_AFTER_STOPS if was_stopped else MAX_REPLAYS) for player in held_up)
