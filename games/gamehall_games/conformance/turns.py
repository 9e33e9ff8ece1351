"""The experiments on a game of turns."""

from collections.abc import Iterator, Sequence
from typing import Final

from pydantic_core import from_json

from gamehall_games.conformance.blame import blaming
from gamehall_games.conformance.forfeits import try_forfeits
from gamehall_games.conformance.junk import JUNK, spoilt
from gamehall_games.conformance.leaks import LeakSearch
from gamehall_games.conformance.notation import try_notation
from gamehall_games.conformance.random_game import RandomGame, play_step
from gamehall_games.conformance.views import fingerprint
from gamehall_games.contract import GameFault, check_state, encode_checked
from gamehall_games.game import IllegalAction, Json

PROBED_POSITIONS: Final = 8
PROBED_ACTIONS: Final = 4


def try_turns(played: RandomGame, leaks: LeakSearch) -> bytes:
    """Returns what was seen in the experiments, to compare with another process."""
    end = len(played.steps)
    positions = sorted(played.dice.shuffled(range(end))[:PROBED_POSITIONS])
    for position in (0, *positions, end):
        played.check_replay(position)
    notation = try_notation(played, positions)
    for position in positions:
        _try_junk(played, position)
        _try_listed_actions(played, position)
        leaks.look(played, position)
    leaks.look(played, end)
    return notation + try_forfeits(played, positions)


def _try_junk(played: RandomGame, position: int) -> None:
    """Besides junk, try actions from elsewhere in the game, and the next one with a part spoilt."""
    game, [(seat, next_action)] = played.replay(position), played.steps[position]
    legal = from_json(encode_checked("legal_actions", game.legal_actions(seat)))
    elsewhere = [from_json(action) for [(_, action)] in played.dice.shuffled(played.steps)[:PROBED_ACTIONS]]
    for action in (*JUNK, *elsewhere, *spoilt(from_json(next_action))):
        if legal is not None and action in legal:
            continue
        with blaming(f"the action {action!r:.60}"):
            try:
                game.apply(seat, from_json(encode_checked("an action", action)))
            except IllegalAction:
                if fingerprint(game) != played.fingerprints[position]:
                    raise GameFault("it is refused, but changes the game") from None
                continue
            # An unlisted action that leads where a listed one does is only another way to write it.
            if legal is not None and fingerprint(game) not in _successors(played, position, seat, legal):
                raise GameFault("it is accepted, but legal_actions does not list it")
            check_state(game, ())
        game = played.replay(position)


def _successors(played: RandomGame, position: int, seat: int, legal: Sequence[Json]) -> Iterator[bytes]:
    for action in legal:
        play_step(game := played.replay(position), [(seat, encode_checked("an action", action))])
        yield fingerprint(game)


def _try_listed_actions(played: RandomGame, position: int) -> None:
    game = played.replay(position)
    for seat in game.to_act:
        for action in played.dice.shuffled(game.legal_actions(seat) or ())[:PROBED_ACTIONS]:
            play_step(played.replay(position), [(seat, encode_checked("an action", action))])
