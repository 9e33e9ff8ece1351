"""How long one game can last, for a tournament's estimate."""

import math

from gamehall_games.contract import MAX_ACTIONS, MAX_REAL_TIME_S
from gamehall_games.game import Game, Options


def longest_game_s(rules: type[Game], options: Options, seats: int, most_moves: float) -> float:
    """Infinite if it has no time limit. `most_moves` does not shorten a game in real time."""
    length = rules.longest(options) or math.inf
    if rules.tick_ms:
        return min(length * rules.tick_ms / 1000, MAX_REAL_TIME_S)
    moves = min(length, most_moves, MAX_ACTIONS)
    move_s = (options.move_timeout_s or math.inf) + options.max_extensions * options.extension_s
    return min(moves * move_s, seats * (options.clock_s or math.inf) + moves * options.increment_s)
