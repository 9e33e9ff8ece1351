"""A battle between players in this process, with no hall and no waiting."""

from collections.abc import Callable, Sequence
from typing import Any

from gamehall_clients.sdk.feed import INPUTS_PER_S, Feed
from gamehall_games.battle import Battle, BattleOptions

Player = Callable[[int, Any], list[Any]]


def spar(players: Sequence[Player], options: BattleOptions, seed: int) -> Battle:
    """Play to the end. As in a hall, each has only its own view, and is not asked while its inputs are going out."""
    game = Battle(len(players), options, seed)
    per_tick = INPUTS_PER_S * game.tick_ms // 1000
    feeds = [Feed("battle") for _ in players]
    unsent: list[list[Any]] = [[] for _ in players]
    for seat, feed in enumerate(feeds):
        feed.add({"view": game.view(seat)})
    while game.outcome is None:
        for seat in game.to_act:
            inputs = unsent[seat] or players[seat](seat, feeds[seat].read()["view"])
            unsent[seat] = inputs[per_tick:]
            for action in inputs[:per_tick]:
                game.apply(seat, action)
        game.tick()
        for seat in game.to_act:
            feeds[seat].add({"changes": game.changes(seat)})
    return game
