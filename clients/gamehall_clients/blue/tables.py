"""What a man is worth on each square, in centipawns. The tables are computed from a few rules of thumb."""

from collections.abc import Callable
from typing import Final

import chess

VALUE: Final = (0, 100, 320, 330, 500, 950, 0)
"""By piece type."""


def centrality(square: chess.Square) -> int:
    """From 0 in a corner to 6 on the four middle squares."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    return min(file, 7 - file) + min(rank, 7 - rank)


def _middle_game(piece: chess.PieceType, square: chess.Square) -> int:
    file, rank = chess.square_file(square), chess.square_rank(square)
    inward = min(file, 7 - file)
    match piece:
        case chess.PAWN:
            return (0, -1, 4, 12)[inward] * min(rank - 1, 2) + 5 * max(0, rank - 3) - 8 * (inward == 3 and rank == 1)
        case chess.KNIGHT:
            return 9 * centrality(square) - 35
        case chess.BISHOP:
            return 3 * centrality(square) - 10
        case chess.ROOK:
            return 3 * inward + 18 * (rank == 6)
        case chess.QUEEN:
            return centrality(square)
    return (20, 35, 20, -10, 0, -5, 40, 20)[file] - 25 * min(rank, 4)


def _endgame(piece: chess.PieceType, square: chess.Square) -> int:
    if piece == chess.PAWN:
        return 10 + 5 * chess.square_rank(square)
    slope = {chess.KNIGHT: 7, chess.BISHOP: 4, chess.ROOK: 0, chess.QUEEN: 4, chess.KING: 11}[piece]
    return slope * (centrality(square) - 3) + 25 * (piece == chess.ROOK)


def _tabulate(bonus: Callable[[chess.PieceType, chess.Square], int]) -> list[list[list[int]]]:
    seen_from = ([chess.square_mirror(square) for square in chess.SQUARES], chess.SQUARES)  # By Black, by White.
    return [
        [[], *([VALUE[piece] + bonus(piece, square) for square in squares] for piece in chess.PIECE_TYPES)]
        for squares in seen_from
    ]


def _ahead(color: chess.Color, square: chess.Square, ranks: int) -> chess.Bitboard:
    file, rank = chess.square_file(square), chess.square_rank(square)
    forward = 1 if color else -1
    return sum(
        chess.BB_SQUARES[other]
        for other in chess.SQUARES
        if abs(chess.square_file(other) - file) <= 1 and 0 < (chess.square_rank(other) - rank) * forward <= ranks
    )


MIDDLE_GAME: Final = _tabulate(_middle_game)
ENDGAME: Final = _tabulate(_endgame)
"""Both by colour, piece type and square."""
FRONT_SPAN: Final = [[_ahead(color, square, 7) for square in chess.SQUARES] for color in (chess.BLACK, chess.WHITE)]
"""Where the other side must have no pawn, for a pawn to be passed."""
SHELTER: Final = [[_ahead(color, square, 2) for square in chess.SQUARES] for color in (chess.BLACK, chess.WHITE)]
NEIGHBOUR_FILES: Final = [chess.shift_left(file) | chess.shift_right(file) for file in chess.BB_FILES]
