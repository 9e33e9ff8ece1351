"""How a game for three or more goes on after a forfeit, if its own rules do not say."""

from collections.abc import Collection
from hashlib import blake2b

from pydantic_core import from_json, to_json

from gamehall_games.contract import MAX_ACTIONS, GameFault
from gamehall_games.game import Dice, Game, IllegalAction


def takes_stand_ins(rules: type[Game]) -> bool:
    """Whether the rules leave forfeits to the hall, and can give it moves to make."""
    has_moves = rules.legal_actions is not Game.legal_actions or rules.random_action is not Game.random_action
    return rules.max_seats > 2 and rules.forfeit is Game.forfeit and bool(rules.tick_ms or has_moves)


def move_for(game: Game, gone: Collection[int], seed: int, position: int) -> list[tuple[int, bytes]]:
    """Make random moves until none of those seats is to act. They are in no journal, but follow from the arguments.

    Returns each one's seat and JSON.
    """
    moves: list[tuple[int, bytes]] = []
    for count in range(MAX_ACTIONS):
        if game.outcome is not None or (seat := next((each for each in game.to_act if each in gone), None)) is None:
            return moves
        action = to_json(game.random_action(seat, hashed_dice(seed, seat, position, count)))
        try:
            game.apply(seat, from_json(action))
        except IllegalAction as error:
            raise GameFault(f"the game offers the action {action.decode():.60}, but refuses it: {error}") from None
        moves.append((seat, action))
    raise GameFault(f"the game did not end within {MAX_ACTIONS} actions")


def hashed_dice(seed: int, *occasion: int) -> Dice:
    """Their throws tell nothing of the seed, from which the game may have dealt hidden cards."""
    digest = blake2b(b" ".join(b"%d" % number for number in (seed, *occasion)), digest_size=8).digest()
    return Dice(int.from_bytes(digest))
