"""Blue as a bot of the hall."""

from functools import partial
from random import Random

import chess

from gamehall_clients.blue.player import Blue
from gamehall_clients.blue.pool import Pool
from gamehall_clients.blue.timing import think_time_s
from gamehall_clients.sdk.bots import Decide, Turn

_pool = Pool()
_rng = Random()


def new_player(personality: str | None) -> Decide:
    """A player for one game. All the games of a process share one pool."""
    return partial(_move, Blue(personality).personality)


async def _move(personality: str, turn: Turn) -> str:
    board = chess.Board(turn.view["board"])
    remaining_s = None if turn.time_ms is None else turn.time_ms / 1000
    # Without clocks, a limit on each move comes back in full, as an increment would.
    increment_s = turn.options["increment_s"] if turn.clocks_ms else remaining_s or 0
    think_s = think_time_s(board, remaining_s, increment_s, _rng)
    start_fen = turn.options.get("fen") or chess.STARTING_FEN
    return await _pool.choose(personality, start_fen, turn.view["moves"], board, think_s)
