"""Players of Go."""

from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Turn
from gamehall_games.go.board import EMPTY, STONES, board_of
from gamehall_games.go.position import PASS

_MOVES_PER_POINT = 2
"""Players who never fill an eye can take turns at two kos for ever, so past this length of game it passes."""


def play_randomly(turn: Turn) -> str:
    """Any legal point that is not one of its own eyes, or else a pass."""
    encoded = turn.view["board"]
    board = board_of(encoded.index("/"))
    if turn.legal is None:
        # The text protocol shows only the board, and a point beside an empty one is always legal.
        empty = board.find(encoded, EMPTY)
        moves = board.names(empty & board.beside(empty))
    elif turn.view["moves"].count(" ") < _MOVES_PER_POINT * board.size**2:
        shunned = {PASS, *board.names(board.eyes(board.find(encoded, STONES[turn.seat])))}
        moves = [move for move in turn.legal if move not in shunned]
    else:
        moves = []
    return rng.choice(moves or [PASS])
