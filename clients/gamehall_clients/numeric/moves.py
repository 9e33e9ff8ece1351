"""Reads a move as a person types it, and says why one cannot be played."""

import re
from contextlib import suppress
from typing import Final

import chess

_SQUARES: Final = re.compile(r"([a-h][1-8])[-:x ]?([a-h][1-8])=?([qrbn]?)[+#]?")
_LAST_RANKS: Final = chess.BB_RANK_1 | chess.BB_RANK_8


def read_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move, from two squares or SAN. Raises `ValueError` with the reason, for people."""
    if squares := _SQUARES.fullmatch(text.lower()):
        return _between(board, chess.parse_square(squares[1]), chess.parse_square(squares[2]), squares[3])
    text = text.rstrip("!?")
    error: ValueError = chess.InvalidMoveError()
    # As typed comes first: bxc3 is a pawn's move if a pawn can make it.
    for san in (text, text.capitalize(), text.lower(), text.upper(), f"{text}=Q"):
        try:
            if move := board.parse_san(san):
                return move
        except chess.AmbiguousMoveError:
            raise ValueError("more than one piece can go there; give both squares, as in g1f3") from None
        except chess.IllegalMoveError as illegal:
            error = illegal
        except ValueError:
            continue
    if isinstance(error, chess.IllegalMoveError):
        raise ValueError("you are in check, and that does not end it" if board.is_check() else "no such move is legal")
    raise ValueError("write a move as e2e4 or Nf3, or type moves or resign")


def _between(board: chess.Board, origin: chess.Square, target: chess.Square, letter: str) -> chess.Move:
    promotion = chess.Piece.from_symbol(letter).piece_type if letter else None
    with suppress(chess.IllegalMoveError):
        return board.find_move(origin, target, promotion)
    piece, start, end = board.piece_at(origin), chess.square_name(origin), chess.square_name(target)
    if piece is None:
        raise ValueError(f"there is no piece on {start}")
    name = chess.piece_name(piece.piece_type)
    if piece.color != board.turn:
        raise ValueError(f"the {name} on {start} is not yours")
    promotes = piece.piece_type == chess.PAWN and chess.BB_SQUARES[target] & _LAST_RANKS
    if promotion and not promotes:
        raise ValueError("only a pawn that reaches the last rank is promoted")
    if board.is_pseudo_legal(chess.Move(origin, target, chess.QUEEN if promotes else None)):
        raise ValueError("your king would be in check")
    raise ValueError(f"the {name} on {start} cannot go to {end}")
