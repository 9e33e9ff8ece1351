"""The clocks that a replay shows for turns that never ended with a move.

A game charges a clock only for an accepted move. So a seat that runs out of time, or gives up in its turn, would keep
all the time with which that turn began.
"""

from dataclasses import replace

from gamehall_games.play import Play
from gamehall_proto.journal import HEADER, MOVE


class StoppedClocks:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._spent_ms = [0] * len(play.packed)
        """The time that each seat is known to have used since its last move."""

    def before(self, entry: bytes) -> None:
        """Call it just before the game plays the entry."""
        what, seat, _, elapsed_ms = HEADER.unpack_from(entry)
        if seat in self._play.to_act():
            allowed_ms = self._play.clocks.allowed_ms[seat]
            is_accepted = what == MOVE and elapsed_ms <= allowed_ms
            # An entry that crossed the seat's prompt, or followed a refused move, may tell of no time.
            spent_ms = max(self._spent_ms[seat], round(min(elapsed_ms, allowed_ms)))
            self._spent_ms[seat] = 0 if is_accepted else spent_ms

    def spectators_state(self) -> bytes:
        """With the time taken off each clock that has stopped for good."""
        play, running = self._play, self._play.clocks
        is_over = play.game.outcome is not None
        remaining_ms = tuple(
            max(0, left_ms - self._spent_ms[seat]) if is_over or seat in play.gone else left_ms
            for seat, left_ms in enumerate(running.remaining_ms)
        )
        play.clocks = replace(running, remaining_ms=remaining_ms)
        try:
            return play.state(None)
        finally:
            play.clocks = running
