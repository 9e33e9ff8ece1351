"""Writes a FEN several times as fast as `Board.fen`, because every move needs one. Ranks repeat, and are remembered."""

import re
from functools import lru_cache
from struct import Struct
from typing import Final

import chess

_BITBOARDS: Final = Struct(">7Q")
"""White's pieces, and then each kind. So every eighth byte is of the same rank, and the eighth rank comes first."""
_EMPTY_SQUARES: Final = re.compile("11+")


def fen_of(board: chess.Board) -> str:
    white = board.occupied_co[chess.WHITE]
    packed = _BITBOARDS.pack(white, board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    placement = "/".join([_rank(packed[row::8]) for row in range(8)])
    rights = board.castling_xfen() if board.castling_rights else "-"
    square = chess.SQUARE_NAMES[board.ep_square] if board.ep_square and board.has_legal_en_passant() else "-"
    return f"{placement} {'w' if board.turn else 'b'} {rights} {square} {board.halfmove_clock} {board.fullmove_number}"


@lru_cache(maxsize=4096)
def _rank(masks: bytes) -> str:
    white, *kinds = masks
    squares = ["1"] * 8
    for letter, mask in zip("pnbrqk", kinds, strict=True):
        for file in chess.scan_forward(mask):
            squares[file] = letter.upper() if white >> file & 1 else letter
    return _EMPTY_SQUARES.sub(lambda run: str(len(run[0])), "".join(squares))
