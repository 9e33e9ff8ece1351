"""Checks that a game's notation fits a move list, changes nothing, is the same each time, and tells no secret."""

from collections.abc import Sequence
from itertools import combinations
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_games.conformance.blame import blaming
from gamehall_games.conformance.random_game import RandomGame, play_step
from gamehall_games.conformance.views import fingerprint, seen_by
from gamehall_games.contract import GameFault, encode_checked
from gamehall_games.game import Dice, Game
from gamehall_games.move_list import NotedMove, book_of, note_move

COMPARED_ACTIONS: Final = 6
"""In one position."""

_METHODS: Final = ("public_notation", "public_move_number", "public_book_moves")
_CHANGES: Final = "asking for it changes the game"


def try_notation(played: RandomGame, positions: Sequence[int]) -> bytes:
    """Returns the whole move list, to compare with another process."""
    if not _has_notation(played.rules):
        return b""
    with blaming("the notation"):
        moves = _list_moves(played)
        for position in () if played.rules.hides_nothing else positions:
            _compare_actions(played, position)
    return to_json(moves)


def compare_deals(game: Game, twin: Game) -> None:
    """The twin was dealt again for a spectator. So an action that is open in both must read the same in both."""
    if not _has_notation(type(game)):
        return
    with blaming("the notation"):
        for seat in game.to_act:
            in_twin = set(_actions(twin, seat))
            for action in [each for each in _actions(game, seat) if each in in_twin][:COMPARED_ACTIONS]:
                if (expected := _noted(game, seat, action)) != (move := _noted(twin, seat, action)):
                    raise GameFault(
                        f"hidden state leaks to a spectator: a redeal turns {expected.as_json()} into {move.as_json()}"
                    )


def _has_notation(rules: type[Game]) -> bool:
    return any(getattr(rules, name) is not getattr(Game, name) for name in _METHODS)


def _list_moves(played: RandomGame) -> list[NotedMove]:
    """A change that no view shows at once comes to light in a later position."""
    game = played.replay(0)
    if (moves := book_of(game)) != book_of(game):
        raise GameFault("the book moves differ when they are asked for twice")
    for position, [(seat, action)] in enumerate(played.steps):
        moves.append(_noted(game, seat, action))
        if fingerprint(game) != played.fingerprints[position]:
            raise GameFault(_CHANGES)
        if (again := _noted(game, seat, action)) != moves[-1]:
            raise GameFault(f"it gives {moves[-1].as_json()} and then {again.as_json()} for the same move")
        try:
            play_step(game, [(seat, action)])
        except GameFault:
            raise GameFault(_CHANGES) from None
        if game.outcome is not None:
            break
    if fingerprint(game) != played.fingerprints[-1]:
        raise GameFault(_CHANGES)
    return moves


def _compare_actions(played: RandomGame, position: int) -> None:
    """A choice is secret if spectators do not see it, though a seat does or other seats are still choosing."""
    game, [(seat, _)] = played.replay(position), played.steps[position]
    moves = {action: _noted(game, seat, action) for action in _actions(game, seat)[:COMPARED_ACTIONS]}
    if len(set(moves.values())) < 2:
        return
    after = {action: played.replay(position) for action in moves}
    for action, each in after.items():
        play_step(each, [(seat, action)])
    for one, other in combinations(moves, 2):
        if (
            moves[one] != moves[other]
            and seen_by(after[one], None) == seen_by(after[other], None)
            and (len(game.to_act) > 1 or fingerprint(after[one]) != fingerprint(after[other]))
        ):
            raise GameFault(
                f"a secret action leaks to a spectator, whose view is the same after {one.decode():.60} and "
                f"{other.decode():.60}, but who reads {moves[one].as_json()} or {moves[other].as_json()}"
            )


def _actions(game: Game, seat: int) -> list[bytes]:
    """As JSON. A few at random, if the game lists none."""
    if (legal := game.legal_actions(seat)) is None:
        legal = [game.random_action(seat, Dice(seed)) for seed in range(COMPARED_ACTIONS)]
    return [encode_checked("an action", action) for action in legal]


def _noted(game: Game, seat: int, action: bytes) -> NotedMove:
    move = note_move(game, seat, given := from_json(action))
    if given != from_json(action):
        raise GameFault(f"it changes the action {action.decode():.60}")
    return move
