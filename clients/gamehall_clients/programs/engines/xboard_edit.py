"""XBoard's `edit` command, which gives a position to an engine that lacks `setboard`."""

from typing import Final

import chess

LIMITS: Final = {"lost_castling_rights": ["none"], "en_passant_square": ["none"]}
"""After `edit`, a king and a rook on their first squares can castle, and no pawn can be taken en passant."""


def edit_commands(board: chess.Board) -> list[str]:
    """They leave the side to move as it was."""
    return ["edit", "#", *_pieces(board, chess.WHITE), "c", *_pieces(board, chess.BLACK), "."]


def _pieces(board: chess.Board, colour: chess.Color) -> list[str]:
    return [
        piece.symbol().upper() + chess.square_name(square)
        for square, piece in board.piece_map().items()
        if piece.color == colour
    ]
