"""Chess, on python-chess."""

from gamehall_games.chess.game import Chess
from gamehall_games.chess.notation import read_move
from gamehall_games.chess.options import ChessOptions

__all__ = ["Chess", "ChessOptions", "read_move"]
