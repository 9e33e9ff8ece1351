"""One game's spectators at one gateway, and what each has been shown. An event is encoded once for each protocol."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, Protocol

from gamehall_games.game import Json
from gamehall_gateway.games.running_clocks import times_of, with_running_clocks
from gamehall_gateway.sessions.events import Event, GameInfo, Moved, State, Timed
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Moves, RunningClock, Scene

MOVES_PER_EVENT: Final = 250
"""A spectator who lacks more is sent so many on each tick."""
SKIP_S: Final = 0.1
"""A spectator who skips states is not sent one as it comes, if the last was sent less than this ago."""


class Spectator(Protocol):
    def admitted(self, info: GameInfo, terms: Json) -> None:
        """The game is found, with its `options` and any `time_controls`. The spectator may leave at once."""

    def turned_away(self, game: int, error: HallError) -> None: ...

    def encode_event(self, event: Event) -> bytes:
        """The event in this spectator's protocol, or nothing. Every spectator of one class gets the same bytes."""

    def see(self, event: Event, encoded: bytes) -> None: ...


class Wishes(NamedTuple):
    """They change nothing in a real-time game."""

    moves: bool = False
    skips_states: bool = False


@dataclass(slots=True)
class _Progress:
    wishes: Wishes
    position: int = 0
    """That of the last state that it was sent. With 0 it has had no whole view, and so cannot apply a partial one."""
    moves: int = 0


class Audience:
    def __init__(self) -> None:
        self.spectators: dict[Spectator, _Progress] = {}
        self.info: GameInfo | None = None
        """Known before any scene comes."""
        self.position = 0
        """That of the latest scene; 0 for none."""
        self.is_partial = False
        self.lacks_whole_view = False
        """Somebody has come since the last whole view."""
        self.moves: list[bytes] | None = None
        """`None` until somebody asks for them."""
        self._state = b""
        self._clocks: Sequence[RunningClock] = ()
        self._timed_at = 0.0
        self._skip_until = -math.inf
        self._is_owed = False
        """Somebody may lack the latest state or some moves."""

    def add(self, spectator: Spectator, wishes: Wishes) -> None:
        """One who is here already starts afresh."""
        self.spectators[spectator] = _Progress(wishes)

    def welcome(self, spectator: Spectator, now: float) -> None:
        """Show a spectator who has just been added how the game stands. Its moves wait, or it could ask at any rate."""
        if self.is_partial:
            self.lacks_whole_view = True
        elif self.position:
            self._send_state([spectator], now)
            self._is_owed = True

    def on_scene(self, scene: Scene, now: float) -> None:
        if not scene.state:
            self._clocks, self._timed_at = scene.clocks, now
            self._send_times()
            return
        if scene.partial and not self.position:
            return
        # A scene meant for spectators who have since left can come just before the same one for these.
        if scene.position <= self.position and (scene.partial or not self.is_partial):
            return
        self.position, self.is_partial, self._state = scene.position, scene.partial, scene.state
        self._clocks, self._timed_at = scene.clocks, now
        everyone = self.spectators.items()
        if scene.partial:
            self._send_state([spectator for spectator, progress in everyone if progress.position], now)
            return
        self.lacks_whole_view = False
        if now >= self._skip_until or scene.real_time:
            self._skip_until = now + SKIP_S
            self._send_state(list(self.spectators), now)
        else:
            eager = [spectator for spectator, progress in everyone if not progress.wishes.skips_states]
            self._is_owed |= len(eager) < len(everyone)
            self._send_state(eager, now)

    def on_moves(self, moves: Moves) -> None:
        """Those of an earlier watch may still come: before any scene, or to repeat some or leave a gap."""
        if self.position and self.moves is not None and moves.first <= (known := len(self.moves)):
            self.moves += moves.moves[known - moves.first :]
            self._is_owed = True
            self._send_moves([each for each, progress in self.spectators.items() if progress.moves == known])

    def catch_up(self, now: float) -> None:
        """Send the latest state to those who skipped it, and an event's worth of moves to those who lack some."""
        if not self._is_owed:
            return
        self._is_owed, everyone = False, self.spectators.items()
        if skipped := [spectator for spectator, progress in everyone if progress.position < self.position]:
            self._skip_until = now + SKIP_S
            self._send_state(skipped, now)
        self._send_moves(self.spectators)

    def tell(self, event: Event) -> None:
        _fan_out(list(self.spectators), event)

    def _send_state(self, spectators: list[Spectator], now: float) -> None:
        if not spectators:
            return
        assert self.info
        age_ms = int((now - self._timed_at) * 1000)
        state = with_running_clocks(self._state, self._clocks, len(self.info.players), age_ms)
        for spectator in spectators:
            self.spectators[spectator].position = self.position
        _fan_out(spectators, State(self.info, self.position, state))

    def _send_times(self) -> None:
        """Those who lack the latest state will get the times with it."""
        if self._clocks and self.position:
            assert self.info
            times = times_of(self._state, self._clocks, len(self.info.players))
            up_to_date = [each for each, progress in self.spectators.items() if progress.position == self.position]
            _fan_out(up_to_date, Timed(self.info, self.position, times))

    def _send_moves(self, spectators: Iterable[Spectator]) -> None:
        """No move comes before the state that it led to."""
        if not self.moves:
            return
        assert self.info
        by_first: defaultdict[int, list[Spectator]] = defaultdict(list)
        for spectator in spectators:
            progress = self.spectators[spectator]
            if progress.wishes.moves and progress.moves < len(self.moves) and progress.position == self.position:
                by_first[progress.moves].append(spectator)
                progress.moves = min(progress.moves + MOVES_PER_EVENT, len(self.moves))
                self._is_owed |= progress.moves < len(self.moves)
        for first, group in by_first.items():
            _fan_out(group, Moved(self.info, first, self.moves[first : first + MOVES_PER_EVENT]))


def _fan_out(spectators: list[Spectator], event: Event) -> None:
    encoded: dict[type, bytes] = {}
    for spectator in spectators:
        protocol = type(spectator)
        if protocol not in encoded:
            encoded[protocol] = spectator.encode_event(event)
        if encoded[protocol]:
            spectator.see(event, encoded[protocol])
