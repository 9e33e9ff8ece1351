"""A turn and an answer to it, from the game's real rules."""

import json
from typing import Any, Final, NamedTuple

from gamehall_clients.sdk.bots import Table, Turn
from gamehall_clients.sdk.feed import Feed
from gamehall_games.catalog import load_game
from gamehall_games.game import Dice, TableOptions
from gamehall_games.real_time_play import RealTimePlay, start_play
from gamehall_proto.journal_pb2 import Opening, Seat

_SEED: Final = 1
_ACTIONS_BEFORE: Final = 2
"""An empty board would not show how pieces are written."""


class ForArena(NamedTuple):
    """The arena that a starter is made for."""

    number: int
    seats: int | None
    options: dict[str, Any]


class Sample(NamedTuple):
    turn: Turn
    answer: Any


def sample_of(game: str, arena: ForArena | None = None) -> Sample:
    """Always the same one. Raises whatever the game's own code raises."""
    rules, dice = load_game(game), Dice(_SEED)
    seat_count = (arena and arena.seats) or max(rules.min_seats, min(2, rules.max_seats))
    players = [f"player{seat + 1}" for seat in range(seat_count)]
    seating = {"slots": range(len(players))} if issubclass(rules.options_type, TableOptions) else {}
    options = rules.options_type.model_validate((arena.options if arena else {}) | seating).model_dump_json()
    seats = [Seat(name=name) for name in players]
    play = start_play(Opening(kind=game, rules_version=rules.rules_version, options=options, seed=_SEED, seats=seats))

    for _ in range(_ACTIONS_BEFORE + 1):
        seat = play.game.to_act[0]
        table, state = Table(1, game, seat, players, json.loads(options)), json.loads(play.state(seat))
        if isinstance(play, RealTimePlay):
            feed = Feed(game)
            feed.add(state)
            play.game.tick()
            feed.add(json.loads(play.changes(seat)))
            return Sample(table.turn(feed.read()), [play.game.random_action(seat, dice)])
        sample = Sample(table.turn(state), play.game.random_action(seat, dice))
        play.game.apply(seat, json.loads(json.dumps(sample.answer)))
        if play.game.outcome is not None:
            break
    return sample
