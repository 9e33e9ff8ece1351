"""Corral's strategies, as bots."""

from functools import partial
from itertools import chain

from gamehall_clients.corral import strategies
from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Turn


def _play(strategy: strategies.Strategy, turn: Turn) -> list[tuple[int, int]]:
    squares = strategy(turn.view["size"], bytes(chain.from_iterable(turn.view["knights"])), rng)
    return list(zip(squares[::2], squares[1::2], strict=True))


play_randomly = partial(_play, strategies.play_randomly)
play_perfectly = partial(_play, strategies.play_perfectly)
