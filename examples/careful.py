"""A tic-tac-toe bot that completes no line while it has a choice: gamehall bot careful.py --game tictactoe"""

import random

from gamehall_clients import Turn

LINES = [{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}]


def choose(turn: Turn) -> int:
    mine = {cell for cell, mark in enumerate(turn.view["board"], 1) if mark == "XO"[turn.seat]}
    safe = [cell for cell in turn.legal if not any(line <= mine | {cell} for line in LINES)]
    return random.choice(safe or turn.legal)
