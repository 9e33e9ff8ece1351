"""Writes a FEN many times as fast as `Board.fen`, because every move needs one.

A diagram is a FEN's first field with a `1` for each empty square. So a square has a fixed index, and a plain move
changes two bytes.
"""

from itertools import combinations
from typing import Final

import chess

_EMPTY: Final = ord("1")
_INDEXES: Final = [9 * (7 - chess.square_rank(square)) + chess.square_file(square) for square in chess.SQUARES]
_RUNS: Final = [("1" * length, str(length)) for length in range(8, 1, -1)]
_CORNERS: Final = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}
_USUAL_RIGHTS: Final = {
    sum(_CORNERS[letter] for letter in letters): "".join(letters) or "-"
    for count in range(5)
    for letters in combinations(_CORNERS, count)
}
"""Those of rooks in corners. The letter for any other rook depends on where the rest stand."""


def diagram_of(fen: str) -> bytearray:
    placement = fen.partition(" ")[0]
    for run, digit in _RUNS:
        placement = placement.replace(digit, run)
    return bytearray(placement.encode())


def move_in_diagram(diagram: bytearray, origin: int, target: int) -> None:
    diagram[_INDEXES[target]] = diagram[_INDEXES[origin]]
    diagram[_INDEXES[origin]] = _EMPTY


def epd_of(board: chess.Board, diagram: bytearray) -> str:
    """The FEN without its two counters. It is the same for positions that count as a repetition."""
    placement = diagram.decode()
    for run, digit in _RUNS:
        placement = placement.replace(run, digit)
    rights = _USUAL_RIGHTS.get(board.castling_rights) or board.castling_xfen()
    square = chess.SQUARE_NAMES[board.ep_square] if board.ep_square and board.has_legal_en_passant() else "-"
    return f"{placement} {'w' if board.turn else 'b'} {rights} {square}"
