"""Players of Go."""

import random

from gamehall_clients.bots import Turn
from gamehall_games.go.board import STONES, board_of
from gamehall_games.go.game import PASS

_MOVES_PER_POINT = 2
"""Players who never fill an eye can take turns at two kos for ever, so past this length of game it passes."""


def play_randomly(turn: Turn) -> str:
    """Any legal point that is not one of its own eyes, or else a pass."""
    spelt, played = turn.view["board"], len(turn.view["moves"].split())
    board = board_of(spelt.index("/"))
    if played >= _MOVES_PER_POINT * board.size**2:
        return PASS
    shunned = {PASS, *board.names(board.eyes(board.find(spelt, STONES[played % 2])))}
    return random.choice([move for move in turn.legal or () if move not in shunned] or [PASS])
