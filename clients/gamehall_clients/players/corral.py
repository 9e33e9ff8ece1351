"""Corral's strategies, as bots."""

from functools import partial
from itertools import chain
from random import Random

from gamehall_clients.bots import Turn
from gamehall_clients.corral import strategies

_rng = Random()


def _play(strategy: strategies.Strategy, turn: Turn) -> list[tuple[int, int]]:
    squares = strategy(turn.view["size"], bytes(chain.from_iterable(turn.view["knights"])), _rng)
    return list(zip(squares[::2], squares[1::2], strict=True))


play_randomly = partial(_play, strategies.play_randomly)
play_perfectly = partial(_play, strategies.play_perfectly)
