"""Tells when a program that is still running has hung: it ran out of time, missed a game, or stays unconnected."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Final

from gamehall_clients import ClientError
from gamehall_clients.relay import Relay
from gamehall_proto.tournament import Spec

REST_S: Final = 30
"""The hall gives a connection that has run out of time no game for this long, which is ample to stop its program."""
MIN_PATIENCE_S: Final = 5
START_UP_FACTOR: Final = 3
_LOOK_EVERY_S: Final = 0.1
_LEEWAY_S: Final = 1


class HangWatch:
    """Watches one program over all its runs."""

    def __init__(self, relay: Relay, spec: Spec) -> None:
        self._relay = relay
        self._busy_wait_s = max(spec.busy_wait_s, spec.absent_wait_s, MIN_PATIENCE_S)
        self._least_patience_s = max(MIN_PATIENCE_S, spec.absent_wait_s / 2)
        """The other half of the tournament's wait is for the next run to connect in."""
        self._slowest_s: float | None = None
        """The longest that it has taken to connect, if it ever has."""
        self._unconnected_since = math.inf
        self._connected_since = math.inf
        self._has_run_connected = self._is_stuck = False
        self._missed = 0
        self._time_outs: set[int] = set()
        self._unexamined: set[int] = set()
        relay.on_clients = self._on_clients

    def note_time_out(self, game: int) -> None:
        """The program ran out of time in this game. To hear that again changes nothing."""
        if game not in self._time_outs:
            self._time_outs.add(game)
            self._unexamined.add(game)

    def note_missed(self, games: int) -> None:
        """It has not shown up for so many games. One that was connected throughout the last wait is stuck."""
        if games > self._missed and time.monotonic() - self._connected_since >= self._busy_wait_s - _LEEWAY_S:
            self._is_stuck = True
        self._missed = games

    async def until_hung(self) -> str:
        """Watch a run that has just begun. Returns what shows that it hangs."""
        self._unconnected_since, self._has_run_connected, self._is_stuck = time.monotonic(), False, False
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            if self._is_stuck:
                return "was connected, but never ready for its game"
            with suppress(ClientError):  # The hall is asked again.
                if self._unexamined and (game := await self._own_time_out()):
                    return f"ran out of time in game {game}"
            if self._slowest_s is not None:
                patience_s = max(self._least_patience_s, START_UP_FACTOR * self._slowest_s)
                if time.monotonic() - self._unconnected_since > patience_s:
                    return f"has not been connected for {patience_s:.0f} s"

    async def _own_time_out(self) -> int:
        """The game, or 0. A later run, or one that has connected anew since, does not hang, and may be playing."""
        games, connection = set(self._unexamined), self._relay.newest_connection
        played = await self._relay.games_of(connection) if self._has_run_connected and connection else []
        self._unexamined -= games
        return max(games.intersection(played), default=0) if connection == self._relay.newest_connection else 0

    def _on_clients(self, count: int) -> None:
        now = time.monotonic()
        if count:
            self._slowest_s = max(self._slowest_s or 0, now - self._unconnected_since)
            self._unconnected_since, self._has_run_connected = math.inf, True
            self._connected_since = now
        else:
            self._unconnected_since, self._connected_since = now, math.inf
