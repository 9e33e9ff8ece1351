"""The positions in which a game of chess is over."""

from typing import Final

import chess

from gamehall_games.game import Outcome

COLOURS: Final = (chess.WHITE, chess.BLACK)
"""By seat."""

PLIES_TO_REPEAT_TWICE: Final = 8
REPETITION: Final = Outcome((), "threefold_repetition")


def outcome_of(board: chess.Board, *, can_move: bool = False) -> Outcome | None:
    """`can_move` says that a legal move is known to exist."""
    if not (can_move or any(board.generate_legal_moves())):
        return Outcome((COLOURS.index(not board.turn),), "checkmate") if board.is_check() else Outcome((), "stalemate")
    if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
        return Outcome((), "insufficient_material")
    if board.halfmove_clock < PLIES_TO_REPEAT_TWICE:
        return None
    if board.is_fifty_moves():
        return Outcome((), "fifty_moves")
    if board.move_stack and board.is_repetition(3):
        return REPETITION
    return None
