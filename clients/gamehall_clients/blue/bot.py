"""Blue as a bot of the hall."""

from functools import partial
from random import Random

import chess

from gamehall_clients.blue.player import Blue
from gamehall_clients.blue.pool import Pool
from gamehall_clients.blue.timing import think_time_s
from gamehall_clients.sdk.bots import Decide, Turn
from gamehall_clients.sdk.notes import Noted

_pool = Pool()
_rng = Random()


def new_player(personality: str | None) -> Decide:
    """A player for one game. All the games of a process share one pool."""
    return partial(_move, Blue(personality).personality)


async def _move(personality: str, turn: Turn) -> Noted:
    board = chess.Board(turn.view["board"], chess960=bool(turn.options.get("chess960")))
    remaining_s = None if turn.time_ms is None else turn.time_ms / 1000
    # Without a clock, a limit on each move comes back in full, as an increment would.
    has_clock = turn.clocks_ms and turn.clocks_ms[turn.seat] is not None
    increment_s = turn.options["increment_s"] if has_clock else remaining_s or 0
    think_s = think_time_s(board, remaining_s, increment_s, _rng, turn.moves_to_go)
    start_fen = turn.options.get("fen") or chess.STARTING_FEN
    return await _pool.choose(personality, start_fen, turn.view["moves"], board, think_s)
