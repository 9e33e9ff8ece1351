"""Chess, on python-chess."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Final

import chess
from pydantic import Field, field_validator

from gamehall_games.game import WEEK_S, Game, IllegalAction, Json, MalformedAction, Options, Outcome
from gamehall_games.pgn import write_pgn

_COLOURS: Final = (chess.WHITE, chess.BLACK)
_SQUARES: Final = re.compile(r"([a-h][1-8])[:-]?([a-h][1-8])=?([qrbn]?)", re.IGNORECASE | re.ASCII)
_MAX_MOVE_CHARACTERS: Final = 16
_MOVE_FORMAT: Final = "a move is a string such as e2e4, e7e8n or Nf3"


class ChessOptions(Options):
    move_timeout_s: float = Field(0, ge=0, le=WEEK_S, description="Time for one move; 0 for no limit")
    clock_s: float = Field(900, ge=0, le=WEEK_S, description="Time for all of a player's moves; 0 for no limit")
    increment_s: float = Field(10, ge=0, le=3600, description="Added to a player's clock after each move")
    fen: str = Field(chess.STARTING_FEN, max_length=120, description="The starting position")

    @field_validator("fen")
    @classmethod
    def _is_playable(cls, fen: str) -> str:
        board = chess.Board(fen)
        if faults := board.status():
            raise ValueError(f"the position is invalid: {', '.join(str(fault.name).lower() for fault in faults)}")
        if outcome := _outcome_of(board):
            raise ValueError(f"the game is already over: {outcome.reason}")
        return board.fen()

    def traits(self) -> dict[str, Json]:
        """What a picture of the starting position does not show."""
        board, pictured = chess.Board(self.fen), chess.Board(self.fen)
        pictured.set_castling_fen("KQkq")
        lost = "".join(right for right in pictured.castling_xfen().strip("-") if right not in board.castling_xfen())
        square = self.fen.split()[3]
        return {"lost_castling_rights": lost or "none", "en_passant_square": "none" if square == "-" else square}


class Chess(Game):
    """Chess by the FIDE rules, with White in seat 0. Threefold repetition and fifty moves draw at once. A fallen flag
    loses, unless the other side has too little material to mate.

    An action is a move as a string: UCI (`e2e4`, `e7e8n`) or SAN (`Nf3`). Castling is the king's move, and a pawn
    becomes a queen unless a letter follows. The view has `board` (FEN), `last` (UCI, or null), `moves` (every move in
    UCI, joined by spaces) and `check`.
    """

    __slots__ = ("_board", "_fen", "_moves", "_options")

    seat_names = ("white", "black")
    options_type = ChessOptions
    hides_nothing = True
    draw_offers = True
    export_format = "pgn"

    def __init__(self, seats: int, options: ChessOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._options = options
        self._board = chess.Board(options.fen)
        self._moves: list[str] = []
        self._fen = ""
        """Encoded once for all viewers, and not at all for a replay or a packed view."""
        self.to_act = (_COLOURS.index(self._board.turn),)

    def apply(self, seat: int, action: Json) -> None:
        self._push(read_move(self._board, action))

    def view(self, seat: int | None) -> Json:
        self._fen = self._fen or self._board.fen()
        last = self._moves[-1] if self._moves else None
        return {"board": self._fen, "last": last, "moves": " ".join(self._moves), "check": self._board.is_check()}

    def legal_actions(self, seat: int) -> list[str]:
        return [move.uci() for move in self._board.generate_legal_moves()]

    def forfeit(self, seat: int, reason: str) -> None:
        if reason == "timeout" and self._board.has_insufficient_material(_COLOURS[1 - seat]):
            self.outcome = Outcome((), reason)
        else:
            super().forfeit(seat, reason)

    def apply_packed(self, seat: int, action: bytes) -> None:
        if not (squares := _SQUARES.fullmatch(action.decode("latin-1"))):
            raise MalformedAction("a move is two squares, such as e2:e4")
        self._push(_read_squares(self._board, squares))

    def packed_view(self, seat: int) -> bytes:
        """The last move as `e2:e4`, a space, and the seat to move. Either may be empty."""
        last = f"{self._moves[-1][:2]}:{self._moves[-1][2:].removesuffix('q')}" if self._moves else ""
        return f"{last} {'' if self.outcome else self.to_act[0]}".encode()

    def overrule(self, outcome: Outcome | None) -> None:
        self.outcome = outcome

    def export(self, players: Sequence[str], ending: str, tags: Mapping[str, str]) -> str:
        board = chess.Board(self._options.fen)
        for move in self._moves:
            board.push_uci(move)
        return write_pgn(board, self._options, self.outcome, ending, {**tags, "White": players[0], "Black": players[1]})

    def _push(self, move: chess.Move) -> None:
        board = self._board
        board.push(move)
        if not board.halfmove_clock:
            board.clear_stack()  # No earlier position can recur, so the search for repetitions stays short.
        self._moves.append(move.uci())
        self._fen = ""
        self.to_act = (_COLOURS.index(board.turn),)
        self.outcome = _outcome_of(board)


def read_move(board: chess.Board, action: Json) -> chess.Move:
    """Raises `IllegalAction`."""
    if not isinstance(action, str) or len(text := action.strip()) > _MAX_MOVE_CHARACTERS or not text.isascii():
        raise MalformedAction(_MOVE_FORMAT)
    squares = _SQUARES.fullmatch(text)
    return _read_squares(board, squares) if squares else _read_san(board, text)


def _outcome_of(board: chess.Board) -> Outcome | None:
    if not any(board.generate_legal_moves()):
        return Outcome((_COLOURS.index(not board.turn),), "checkmate") if board.is_check() else Outcome((), "stalemate")
    if board.is_insufficient_material():
        return Outcome((), "insufficient_material")
    if board.is_fifty_moves():
        return Outcome((), "fifty_moves")
    if board.is_repetition(3):
        return Outcome((), "threefold_repetition")
    return None


def _read_squares(board: chess.Board, squares: re.Match[str]) -> chess.Move:
    origin, target, letter = (part.lower() for part in squares.groups())
    move = chess.Move(chess.parse_square(origin), chess.parse_square(target))
    piece = board.piece_at(move.from_square)
    if letter:
        move.promotion = chess.PIECE_SYMBOLS.index(letter)
    elif piece and piece.piece_type == chess.PAWN and target[1] in "18":
        move.promotion = chess.QUEEN
    with suppress(ValueError):
        if move:  # python-chess takes a1a1 for a pass.
            return board.parse_uci(move.uci())
    if piece is None or piece.color != board.turn:
        raise IllegalAction(f"you have no piece on {origin}")
    if board.is_pseudo_legal(move):
        raise IllegalAction(f"{origin}{target} leaves your king in check")
    promotion = f" and become a {chess.piece_name(chess.PIECE_SYMBOLS.index(letter))}" if letter else ""
    raise IllegalAction(f"the {chess.piece_name(piece.piece_type)} on {origin} cannot move to {target}{promotion}")


def _read_san(board: chess.Board, text: str) -> chess.Move:
    """Case matters only between the b-pawn and a bishop, so the text as it was written is tried first."""
    refusal: IllegalAction = MalformedAction(_MOVE_FORMAT)
    for variant in (text, text.capitalize(), text.lower(), text.upper(), f"{text.lower().rstrip('+#')}=Q"):
        try:
            if move := board.parse_san(variant):
                return move
        except chess.AmbiguousMoveError:
            raise IllegalAction(f"{text} is ambiguous: name both squares") from None
        except chess.IllegalMoveError:
            refusal = IllegalAction(f"{text} is not legal here{': you are in check' if board.is_check() else ''}")
        except chess.InvalidMoveError:
            continue
    raise refusal
