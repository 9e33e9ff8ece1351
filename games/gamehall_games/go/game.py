"""The rules of Go."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from pydantic import Field, ValidationInfo, field_validator

from gamehall_games.exporting import NO_ANNOTATIONS, RULING, Annotations, decimal
from gamehall_games.game import ADJUDICATION, WEEK_S, Game, IllegalAction, Json, MalformedAction, Options, Outcome
from gamehall_games.go.board import EMPTY, MAX_SIZE, MIN_SIZE, STONES, board_of, marked
from gamehall_games.go.sgf import write_sgf
from gamehall_games.opening_moves import opening_moves_field, split_opening
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import PlayedMove

PASS: Final = "pass"

_POINT: Final = re.compile(r"(0|[1-9][0-9]{0,3})-(0|[1-9][0-9]{0,3})")
_MOVE_FORMAT: Final = 'a move is "pass", or a point as column-row such as "3-4"'
_FORFEIT_MARGINS: Final = {"resigned": "R", "timeout": "T"}


class GoOptions(Options):
    move_timeout_s: float = Field(60, ge=0, le=WEEK_S, description="Time for one move; 0 for no limit")
    size: int = Field(9, ge=MIN_SIZE, le=MAX_SIZE, description="The number of rows and of columns")
    komi: float = Field(0, ge=-361, le=361, description="Added to White's score")
    max_moves: int = Field(1000, ge=1, le=5000, description="The game is scored as it stands after this many moves")
    moves: str = opening_moves_field()

    @field_validator("moves")
    @classmethod
    def _are_legal(cls, text: str, info: ValidationInfo) -> str:
        if not text or not {"size", "komi", "max_moves"} <= info.data.keys():
            return ""
        game, moves = Go(2, cls.model_construct(**info.data), 0), split_opening(text)
        for ply, move in enumerate(moves, 1):
            try:
                game.apply(game.to_act[0], move)
            except IllegalAction as error:
                raise ValueError(f"ply {ply}: {error}") from None
            if game.outcome:
                raise ValueError(f"the game is already over after ply {ply}: {game.outcome.reason}")
        return " ".join(moves)

    def traits(self) -> dict[str, Json]:
        return {"moves": self.moves}


class Go(Game):
    """Go, with Black in seat 0 and first to move. Captures come before the test for suicide, which is illegal. A move
    may not restore the position before the opponent's last move. After two passes in a row, or `max_moves` moves, each
    side scores its stones and the empty points that reach only its stones, and White adds `komi`.

    An action is `pass` or a point `x-y`: column and row, from 1 at the top left. The view has `board` (rows of `B`, `W`
    and `.` from the top, joined by `/`), `previous` (up to two earlier boards, newest first), `last` (a move, or null),
    `moves` (every move, joined by spaces) and, once the game is scored, `score` (`B` and `W`, with komi).
    """

    __slots__ = (
        "_annotations",
        "_board",
        "_boards",
        "_ko",
        "_last",
        "_moves",
        "_options",
        "_played",
        "_score",
        "_stones",
    )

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
        self._board = board_of(options.size)
        self._stones = [0, 0]
        self._boards = [self._board.blank]
        """The last three positions, newest first."""
        self._ko = 0
        """The point on which a stone would restore the last position but one."""
        self._last: str | None = None
        self._moves = ""
        self._played = 0
        self._score: tuple[float, float] | None = None
        self._annotations = NO_ANNOTATIONS
        for move in options.moves.split():
            self.apply(self.to_act[0], move)

    @classmethod
    def longest(cls, options: GoOptions) -> int:
        return options.max_moves

    def apply(self, seat: int, action: Json) -> None:
        if action == PASS:
            board_text, self._ko = self._boards[0], 0
        else:
            board_text = self._place(seat, self._read_point(action))
        both_passed = action == PASS == self._last
        self._boards = [board_text, *self._boards[:2]]
        self._moves = f"{self._moves} {action}" if self._moves else action
        self._last = action
        self._played += 1
        self.to_act = (1 - seat,)
        if both_passed or self._played == self._options.max_moves:
            self._count("two_passes" if both_passed else "move_limit")

    def view(self, seat: int | None) -> Json:
        view: Json = {"board": self._boards[0], "previous": self._boards[1:], "last": self._last, "moves": self._moves}
        if self._score:
            view["score"] = dict(zip(STONES, self._score, strict=True))
        return view

    def legal_actions(self, seat: int) -> list[str]:
        playable = self._board.playable(self._stones[seat], self._stones[1 - seat])
        return [*self._board.names(playable & ~self._ko), PASS]

    def public_move_number(self) -> int:
        return self._played + 1

    def public_book_moves(self) -> list[tuple[int, str, int]]:
        return [(ply % 2, move, ply + 1) for ply, move in enumerate(self._options.moves.split())]

    def apply_packed(self, seat: int, action: bytes) -> None:
        self.apply(seat, action.decode("latin-1"))

    def packed_view(self, seat: int) -> bytes:
        """For the seat to move, the last three boards as compact JSON: lists of rows of "B", "W" and " "."""
        if self.outcome or seat not in self.to_act:
            return b""
        points = '","'.join("|".join(self._boards).replace(EMPTY, " "))
        return b'[[["%b"]]]' % points.replace(',"/",', "],[").replace(',"|",', "]],[[").encode()

    def opening_plies(self) -> int:
        return self._played

    def overrule(self, outcome: Outcome | None) -> None:
        self.outcome = outcome

    def annotate(self, moves: Sequence[PlayedMove], clocks: Sequence[SeatClock]) -> None:
        self._annotations = Annotations(moves, clocks)

    def export(self, players: Sequence[str], ending: str, tags: Mapping[str, str]) -> str:
        size, komi = self._options.size, self._options.komi
        indexes = [self._board.indexes.get(move) for move in self._moves.split()]
        moves = [None if index is None else divmod(index, size + 1) for index in indexes]
        facts = {**tags, "Black": players[0], "White": players[1], "Result": self._result()}
        timings = self._annotations.timing(0, self._options), self._annotations.timing(1, self._options)
        comments = self._annotations.comments(len(self._options.moves.split()), len(moves))
        return write_sgf(size, komi, timings, moves, comments, ending, facts)

    def _read_point(self, action: Json) -> int:
        if isinstance(action, str) and action in self._board.indexes:
            return 1 << self._board.indexes[action]
        if isinstance(action, str) and _POINT.fullmatch(action):
            raise IllegalAction(f"{action} is off the {self._board.size} x {self._board.size} board")
        raise MalformedAction(_MOVE_FORMAT)

    def _place(self, seat: int, point: int) -> str:
        """Put a stone down, and return the new board."""
        board, mine, theirs = self._board, self._stones[seat], self._stones[1 - seat]
        if point & (mine | theirs):
            raise IllegalAction(f"{board.names(point)[0]} is occupied")
        if point == self._ko:
            raise IllegalAction(f"{board.names(point)[0]} retakes a ko at once")
        taken = board.captures(point, mine, theirs)
        if not taken and not board.breathes(point, mine, theirs):
            raise IllegalAction(f"{board.names(point)[0]} is suicide")
        self._stones[seat], self._stones[1 - seat] = mine | point, theirs ^ taken
        self._ko = taken if taken.bit_count() == 1 and not board.beside(point) & ~theirs else 0
        return marked(marked(self._boards[0], taken, EMPTY), point, STONES[seat])

    def _count(self, reason: str) -> None:
        black, area = self._board.areas(*self._stones)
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
