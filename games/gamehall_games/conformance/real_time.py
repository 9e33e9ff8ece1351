"""The experiments on a real-time game."""

from contextlib import suppress

from pydantic_core import from_json

from gamehall_games.conformance.blame import blaming
from gamehall_games.conformance.forfeits import try_forfeits
from gamehall_games.conformance.junk import JUNK, spoilt
from gamehall_games.conformance.leaks import LeakSearch
from gamehall_games.conformance.random_game import RandomGame, play_step
from gamehall_games.conformance.views import fingerprint
from gamehall_games.contract import GameFault, check_size, encode_checked
from gamehall_games.game import IllegalAction


def try_real_time(played: RandomGame, leaks: LeakSearch) -> bytes:
    """Returns what was seen in the experiments, to compare with another process."""
    played.check_replay(len(played.steps))
    position = played.dice.below(len(played.steps))
    _try_snapshot(played, position)
    _try_junk(played, position)
    leaks.look(played, position)
    return try_forfeits(played, [position])


def _try_snapshot(played: RandomGame, position: int) -> None:
    if snapshot := played.replay(position).snapshot():
        check_size("a snapshot", snapshot)
        (game := played.replay(0)).restore(snapshot)
        for step in played.steps[position:]:
            play_step(game, step)
        if fingerprint(game) != played.fingerprints[-1]:
            raise GameFault(f"a game restored from its snapshot after {position} ticks plays on differently")


def _try_junk(played: RandomGame, position: int) -> None:
    game, (seat, next_action) = played.replay(position), played.steps[position][0]
    before = fingerprint(game)
    for action in (*JUNK, *spoilt(from_json(next_action)), from_json(next_action)):
        with blaming(f"the action {action!r:.60}"), suppress(IllegalAction):
            game.apply(seat, from_json(encode_checked("an action", action)))
    if fingerprint(game) != before:
        raise GameFault("an action changes a view before the next tick")
    play_step(game, [])
