"""Moves as text: reads one as a player writes it, and says why one is refused."""

import re
from contextlib import suppress
from typing import Final

import chess

from gamehall_games.game import IllegalAction, Json, MalformedAction

_SQUARES: Final = re.compile(r"([a-h][1-8])[:-]?([a-h][1-8])=?([qrbn]?)", re.IGNORECASE | re.ASCII)
_SQUARE_BY_NAME: Final = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}
_MAX_MOVE_CHARACTERS: Final = 16
_MOVE_FORMAT: Final = "a move is a string such as e2e4, e7e8n or Nf3"


def read_move(board: chess.Board, action: Json) -> chess.Move:
    """Raises `IllegalAction`."""
    if isinstance(action, str) and (move := _plain_move(board, action)):
        return move
    if not isinstance(action, str) or len(text := action.strip()) > _MAX_MOVE_CHARACTERS or not text.isascii():
        raise MalformedAction(_MOVE_FORMAT)
    squares = _SQUARES.fullmatch(text)
    return _read_squares(board, squares) if squares else _read_san(board, text)


def read_packed_move(board: chess.Board, action: bytes) -> chess.Move:
    """Raises `IllegalAction`."""
    if not (squares := _SQUARES.fullmatch(action.decode("latin-1"))):
        raise MalformedAction("a move is two squares, such as e2:e4")
    return _read_squares(board, squares)


def _plain_move(board: chess.Board, text: str) -> chess.Move | None:
    """A short cut for most moves of engines: legal, in UCI, and neither castling nor a promotion."""
    origin, target = _SQUARE_BY_NAME.get(text[:2]), _SQUARE_BY_NAME.get(text[2:])
    if origin is None or target is None:
        return None
    move = chess.Move(origin, target)
    return move if not board.is_castling(move) and board.is_legal(move) else None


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
