from functools import cache
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from gamehall_clients.corral.strategies import STRATEGIES, play_perfectly
from gamehall_games.corral import Corral, CorralOptions
from gamehall_games.corral.board import board_of, pack, unpack


@pytest.mark.parametrize(("size", "knights"), [(3, 4), (4, 4), (5, 3), (6, 3), (9, 2), (30, 1)])
def test_the_perfect_player_keeps_every_win_that_brute_force_finds(size, knights):
    board, rng = board_of(size), Random(1)

    def after(move):
        return tuple(sorted(board.outside_barn(move)))

    @cache
    def mover_wins(position):
        moves = product(*(board.moves[knight] for knight in position))
        return not position or any(not mover_wins(after(move)) for move in moves)

    positions = (p for n in range(1, knights + 1) for p in combinations_with_replacement(board.field, n))
    winnable = list(filter(mover_wins, positions))
    assert winnable
    for position in winnable:
        assert not mover_wins(after(unpack(play_perfectly(size, pack(position), rng)))), position


@pytest.mark.parametrize("strategy", STRATEGIES.values())
def test_a_strategy_plays_legally_to_the_end_on_every_board(strategy):
    for size in range(3, 31):
        game, rng = Corral(2, CorralOptions(size=size, knights=40), size), Random(size)
        while game.to_act:
            [seat] = game.to_act
            game.apply_packed(seat, strategy(size, game.packed_view(seat)[1:], rng))
        assert game.outcome.reason == "last_knight"
