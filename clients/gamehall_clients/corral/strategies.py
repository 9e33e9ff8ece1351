"""Ways to choose a Corral move. Each takes the knights as `x, y, x, y, ...` and returns their new squares.

Corral is solved. Every knight moves on every turn and the game lasts as long as its longest-lived knight, which
makes it what Conway calls a continued conjunctive sum (On Numbers and Games, chapter 14). Each square has a
suspense number: how many turns a knight there lasts if the player who would win on it alone drags it out and the
other hurries. The knight with the greatest number decides the game, and as the last mover loses, an even number
wins for the player on turn.
"""

from collections.abc import Callable, Mapping
from functools import cache
from random import Random

from gamehall_games.corral.board import board_of, pack, unpack

Strategy = Callable[[int, bytes, Random], bytes]


def play_randomly(size: int, squares: bytes, rng: Random) -> bytes:
    moves = board_of(size).moves
    return pack([rng.choice(moves[knight]) for knight in unpack(squares)])


def play_perfectly(size: int, squares: bytes, rng: Random) -> bytes:
    """Wins every position that can be won, by lowering each knight's suspense number by exactly one."""
    moves, suspense = board_of(size).moves, _suspense_numbers(size)
    return pack(
        [
            rng.choice([target for target in moves[knight] if suspense[target] == suspense[knight] - 1])
            for knight in unpack(squares)
        ]
    )


@cache
def _suspense_numbers(size: int) -> Mapping[int, int]:
    board = board_of(size)
    numbers = dict.fromkeys(board.barn, 0)
    nearest_first = sorted(board.field, key=lambda square: (square >> 8) - (square & 255))
    for square in nearest_first:
        options = [numbers[target] for target in board.moves[square]]
        numbers[square] = 1 + max((number for number in options if number % 2), default=min(options))
    return numbers


STRATEGIES: Mapping[str, Strategy] = {"random": play_randomly, "perfect": play_perfectly}
