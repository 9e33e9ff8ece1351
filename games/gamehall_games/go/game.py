"""The rules of Go."""

from collections.abc import Mapping, Sequence
from typing import Final

from gamehall_games.exporting import NO_ANNOTATIONS, RULING, Annotations, decimal
from gamehall_games.game import ADJUDICATION, Game, Json, Outcome
from gamehall_games.go.board import EMPTY, STONES
from gamehall_games.go.options import GoOptions
from gamehall_games.go.position import Position
from gamehall_games.go.sgf import write_sgf
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import PlayedMove

_FORFEIT_MARGINS: Final = {"resigned": "R", "timeout": "T"}


class Go(Game):
    """Go, with Black in seat 0 and first to move. Captures come before the test for suicide, which is illegal. A move
    may not restore the position before the opponent's last move. After two passes in a row, or `max_moves` moves, each
    side scores its stones and the empty points that reach only its stones, and White adds `komi`.

    An action is `pass` or a point `x-y`: column and row, from 1 at the top left. The view has `board` (rows of `B`, `W`
    and `.` from the top, joined by `/`), `previous` (up to two earlier boards, newest first), `last` (a move, or null),
    `moves` (every move, joined by spaces) and, once the game is scored, `score` (`B` and `W`, with komi).
    """

    __slots__ = ("_annotations", "_moves", "_options", "_position", "_previous", "_score")

    title = "Go"
    summary = "Surround more of the board."
    emblem = "emblem.svg"
    seat_names = ("black", "white")
    seat_colours = ("#000000", "#ffffff")
    options_type = GoOptions
    hides_nothing = True
    export_format = "sgf"

    def __init__(self, seats: int, options: GoOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._options = options
        self._position = Position(options.size)
        self._previous: tuple[str, ...] = ()
        """Up to two earlier boards, newest first."""
        self._moves = ""
        self._score: tuple[int, int | float] | None = None
        self._annotations = NO_ANNOTATIONS
        for move in options.moves.split():
            self.apply(self.to_act[0], move)

    @classmethod
    def longest(cls, options: GoOptions) -> int:
        return options.max_moves

    def apply(self, seat: int, action: Json) -> None:
        before = self._position.text
        ending = self._position.play(action, self._options.max_moves)
        self._previous = (before, self._previous[0]) if self._previous else (before,)
        self._moves = f"{self._moves} {action}" if self._moves else action
        self.to_act = (1 - seat,)
        if ending:
            self._count(ending)

    def view(self, seat: int | None) -> Json:
        position = self._position
        view: Json = {
            "board": position.text,
            "previous": [*self._previous],
            "last": position.last,
            "moves": self._moves,
        }
        if self._score:
            view["score"] = dict(zip(STONES, self._score, strict=True))
        return view

    def legal_actions(self, seat: int) -> list[str]:
        return self._position.legal_moves()

    def public_move_number(self) -> int:
        return self._position.played + 1

    def public_book_moves(self) -> list[tuple[int, str, int]]:
        return [(ply % 2, move, ply + 1) for ply, move in enumerate(self._options.moves.split())]

    def apply_packed(self, seat: int, action: bytes) -> None:
        self.apply(seat, action.decode("latin-1"))

    def packed_view(self, seat: int) -> bytes:
        """For the seat to move, the last three boards as compact JSON: lists of rows of "B", "W" and " "."""
        if self.outcome or seat not in self.to_act:
            return b""
        points = '","'.join("|".join((self._position.text, *self._previous)).replace(EMPTY, " "))
        return b'[[["%b"]]]' % points.replace(',"/",', "],[").replace(',"|",', "]],[[").encode()

    def opening_plies(self) -> int:
        return self._position.played

    def overrule(self, outcome: Outcome | None) -> None:
        self.outcome = outcome

    def annotate(self, moves: Sequence[PlayedMove], clocks: Sequence[SeatClock]) -> None:
        self._annotations = Annotations(moves, clocks)

    def export(self, players: Sequence[str], ending: str, tags: Mapping[str, str]) -> str:
        size, komi = self._options.size, self._options.komi
        indexes = [self._position.board.indexes.get(move) for move in self._moves.split()]
        moves = [None if index is None else divmod(index, size + 1) for index in indexes]
        facts = {**tags, "Black": players[0], "White": players[1], "Result": self._result()}
        timings = self._annotations.timing(0, self._options), self._annotations.timing(1, self._options)
        comments = self._annotations.comments(len(self._options.moves.split()), len(moves))
        return write_sgf(size, komi, timings, moves, comments, ending, facts)

    def _count(self, reason: str) -> None:
        black, area = self._position.areas()
        white = area + self._options.komi
        self._score = black, int(white) if white.is_integer() else white
        self.outcome = Outcome(() if black == white else (int(white > black),), reason)

    def _result(self) -> str:
        """As SGF writes it."""
        if not self.outcome:
            return "Void"
        if not self.outcome.winners:
            return "0"
        winner = STONES[self.outcome.winners[0]]
        if self.outcome.reason in (ADJUDICATION, RULING):
            return f"{winner}+"
        if self._score:
            return f"{winner}+{decimal(abs(self._score[0] - self._score[1]))}"
        return f"{winner}+{_FORFEIT_MARGINS.get(self.outcome.reason, 'F')}"
