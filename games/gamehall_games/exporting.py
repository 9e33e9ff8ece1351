"""What the writers of PGN and SGF share."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from gamehall_games.game import Options
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import MoveNote, PlayedMove
from gamehall_proto.time_controls import HANG_GUARD_MS

RULING: Final = "ruling"
"""The reason in the outcome of a game that is exported with another result than it was played to."""


class Timing(NamedTuple):
    """One seat's time limits. 0 is none."""

    clock_s: float
    increment_s: float
    moves: int
    """After so many, `clock_s` is added again."""
    move_timeout_s: float
    extension_s: float
    max_extensions: int

    def move_limit_in_words(self) -> str:
        """Empty if there is none."""
        if not self.move_timeout_s:
            return ""
        words = f"at most {decimal(self.move_timeout_s)} s a move"
        if self.max_extensions:
            words += f", with up to {self.max_extensions} x {decimal(self.extension_s)} s more on request"
        return words


class Annotations(NamedTuple):
    """What `Game.annotate` was given."""

    moves: Sequence[PlayedMove] = ()
    clocks: Sequence[SeatClock] = ()

    def comments(self, opening_plies: int, plies: int) -> list[str]:
        """For each move of the game, as engine testers write them: `book`, `+0.25/11 0.074s`, or nothing."""
        comments = ["book"] * opening_plies + [_comment(move) for move in self.moves]
        return comments[:plies] + [""] * (plies - len(comments))

    def timing(self, seat: int, options: Options) -> Timing:
        extensions = options.extension_s, options.max_extensions
        if not self.clocks:
            return Timing(options.clock_s, options.increment_s, 0, options.move_timeout_s, *extensions)
        clock = self.clocks[seat]
        move_ms = clock.move_ms if clock.base_ms or clock.move_ms != HANG_GUARD_MS else 0
        return Timing(clock.base_ms / 1000, clock.increment_ms / 1000, clock.moves, move_ms / 1000, *extensions)


NO_ANNOTATIONS: Final = Annotations()


def plain(text: str) -> str:
    """Neither format can hold a control character."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def decimal(number: float) -> str:
    """With no exponent, and no fraction if it is whole."""
    return f"{number:f}".rstrip("0").rstrip(".")


def _comment(move: PlayedMove) -> str:
    time = f"{move.elapsed_ms / 1000:.3f}s"
    if not (note := move.note):
        return time
    score = _score(note)
    return f"{score} {time}".lstrip() if note.depth is None else f"{score or '?'}/{note.depth} {time}"


def _score(note: MoveNote) -> str:
    """The distance to a mate is written in plies, as by fastchess."""
    if note.mate is not None:
        return f"+M{2 * note.mate - 1}" if note.mate > 0 else f"-M{-2 * note.mate}"
    if note.score is None:
        return ""
    return f"{note.score / 100:+.2f}" if note.score else "0.00"
