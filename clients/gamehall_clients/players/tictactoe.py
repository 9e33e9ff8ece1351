"""Players of misère tic-tac-toe."""

from functools import cache

from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Turn
from gamehall_games.tictactoe import EMPTY, MARKS, has_line


def play_randomly(turn: Turn) -> int:
    return rng.choice(_free_cells(turn.view["board"]))


def play_perfectly(turn: Turn) -> int:
    """Never loses, and wins whenever that can be forced."""
    board = turn.view["board"]
    return rng.choice([cell for cell in _free_cells(board) if -_value(_marked(board, cell)) == _value(board)])


def _free_cells(board: str) -> list[int]:
    return [cell for cell, mark in enumerate(board, 1) if mark == EMPTY]


def _marked(board: str, cell: int) -> str:
    return board[: cell - 1] + MARKS[(9 - board.count(EMPTY)) % 2] + board[cell:]


@cache
def _value(board: str) -> int:
    """1, 0 or -1, as the player on turn wins, draws or loses."""
    if has_line(board):
        return 1
    return max((-_value(_marked(board, cell)) for cell in _free_cells(board)), default=0)
