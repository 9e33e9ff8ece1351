"""The rules of chess."""

from collections.abc import Mapping, Sequence

import chess

from gamehall_games.chess.endings import COLOURS
from gamehall_games.chess.notation import read_move, read_packed_move
from gamehall_games.chess.options import ChessOptions
from gamehall_games.chess.pgn import write_pgn
from gamehall_games.chess.position import Position
from gamehall_games.exporting import NO_ANNOTATIONS, Annotations
from gamehall_games.game import Game, Json, Outcome
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import PlayedMove


class Chess(Game):
    """Chess by the FIDE rules, with White in seat 0. Threefold repetition and fifty moves draw at once. A fallen flag
    loses, unless the other side has too little material to mate.

    An action is a move as a string: UCI (`e2e4`, `e7e8n`) or SAN (`Nf3`). Castling is the king's move, and a pawn
    becomes a queen unless a letter follows. The view has `board` (FEN), `last` (UCI, or null), `moves` (every move in
    UCI, joined by spaces) and `check`. With the option `chess960`, castling is the king's move onto its own rook.
    """

    __slots__ = ("_annotations", "_last", "_moves", "_options", "_position")

    title = "Chess"
    summary = "The full rules, on the clock."
    emblem = "emblem.svg"
    seat_names = ("white", "black")
    seat_colours = ("#ffffff", "#000000")
    options_type = ChessOptions
    hides_nothing = True
    draw_offers = True
    export_format = "pgn"

    def __init__(self, seats: int, options: ChessOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._options = options
        self._position = Position(options.fen, chess960=options.chess960)
        self._last: str | None = None
        self._moves = ""
        self._annotations = NO_ANNOTATIONS
        self.to_act = (COLOURS.index(self._position.board.turn),)
        for move in options.moves.split():
            self._push(chess.Move.from_uci(move))

    def apply(self, seat: int, action: Json) -> None:
        if isinstance(action, str) and self._position.push_if_plain(action):
            self._record(action)
        else:
            self._push(read_move(self._position.board, action))

    def view(self, seat: int | None) -> Json:
        position = self._position
        return {"board": position.fen(), "last": self._last, "moves": self._moves, "check": position.legal.is_check}

    def legal_actions(self, seat: int) -> list[str]:
        return self._position.legal.in_uci()

    def public_notation(self, seat: int, action: Json) -> str | None:
        board = self._position.board
        return board.san(read_move(board, action)) if self.hides_nothing else None

    def public_move_number(self) -> int:
        return self._position.board.fullmove_number

    def public_book_moves(self) -> list[tuple[int, str, int]]:
        board, book = self._options.board(), []
        for move in self._options.moves.split():
            seat, number = COLOURS.index(board.turn), board.fullmove_number
            book.append((seat, board.san_and_push(chess.Move.from_uci(move)), number))
        return book

    def forfeit(self, seat: int, reason: str) -> None:
        if reason == "timeout" and self._position.board.has_insufficient_material(COLOURS[1 - seat]):
            self.outcome = Outcome((), reason)
        else:
            super().forfeit(seat, reason)

    def apply_packed(self, seat: int, action: bytes) -> None:
        origin, _, target = action.decode("latin-1").partition(":")
        if len(origin) == 2 and self._position.push_if_plain(uci := origin + target):
            self._record(uci)
        else:
            self._push(read_packed_move(self._position.board, action))

    def packed_view(self, seat: int) -> bytes:
        """The last move as `e2:e4`, a space, and the seat to move. Either may be empty."""
        last = f"{self._last[:2]}:{self._last[2:].removesuffix('q')}" if self._last else ""
        return f"{last} {'' if self.outcome else self.to_act[0]}".encode()

    def opening_plies(self) -> int:
        return self._position.board.ply()

    def has_made_progress(self) -> bool:
        return not self._position.board.halfmove_clock

    def overrule(self, outcome: Outcome | None) -> None:
        self.outcome = outcome

    def annotate(self, moves: Sequence[PlayedMove], clocks: Sequence[SeatClock]) -> None:
        self._annotations = Annotations(moves, clocks)

    def export(self, players: Sequence[str], ending: str, tags: Mapping[str, str]) -> str:
        tags = {**tags, "White": players[0], "Black": players[1]}
        return write_pgn(self._options, self._moves.split(), self._annotations, self.outcome, ending, tags)

    def _push(self, move: chess.Move) -> None:
        self._position.push(move)
        self._record(move.uci())

    def _record(self, uci: str) -> None:
        self._last = uci
        self._moves = f"{self._moves} {uci}" if self._moves else uci
        self.to_act = (1 - self.to_act[0],)
        self.outcome = self._position.outcome()
