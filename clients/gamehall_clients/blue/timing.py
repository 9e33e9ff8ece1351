"""How long to think."""

from random import Random
from typing import Final

import chess

_MAX_THINK_S: Final = 4.0
_UNTIMED_S: Final = 1.5
_RESERVE_S: Final = 1.0
"""Hardly touched: it pays for the network and for a busy machine."""
_MAX_SHARE: Final = 0.2
_USUAL_CHOICES: Final = 30


def think_time_s(
    board: chess.Board, remaining_s: float | None, increment_s: float, rng: Random, moves_to_go: int | None = None
) -> float:
    """More with many choices, less in the first moves, and never over a fifth of what is left.

    `remaining_s` is `None` in a game without a limit. After `moves_to_go`, if any, the clock is topped up.
    """
    choices = board.legal_moves.count()
    if choices < 2:
        return 0.0
    effort = rng.uniform(0.6, 1.4) * (0.5 + 0.5 * choices / _USUAL_CHOICES) * min(1, 0.4 + board.fullmove_number / 10)
    if remaining_s is None:
        return min(_UNTIMED_S * effort, _MAX_THINK_S)
    spare_s = max(0.0, remaining_s - _RESERVE_S, remaining_s / 10)
    moves_left = max(25, 45 - board.fullmove_number // 2)
    usual_s = min(spare_s / min(moves_left, moves_to_go or moves_left) + 0.7 * increment_s, _MAX_THINK_S / 2)
    return min(usual_s * effort, spare_s * _MAX_SHARE, _MAX_THINK_S)
