"""An OpenSpiel state behind the game interface."""

import re
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any, ClassVar, Final

import pyspiel

from gamehall_games.contract import MAX_ACTIONS
from gamehall_games.game import Game, IllegalAction, Json, MalformedAction, Options, Outcome
from gamehall_games.openspiel.parameters import Parameters

MOST_ACTIONS: Final = MAX_ACTIONS // 2
"""A game ends here with its returns so far. At the hall's own limit it would be void, which a loser could aim for."""
NOTHING_PUBLIC: Final = "This game has hidden information, so only its players see it."

_COLOUR: Final = re.compile("\x1b\\[[0-9;]*m")


class Adapter(Game):
    """`rules_of` makes a subclass for each game."""

    __slots__ = ("_actions", "_chosen", "_draws", "_game", "_legal", "_seed", "_state")

    parameters: ClassVar[Parameters]
    shows_information_state: ClassVar[bool]
    usual_length: ClassVar[int]

    def __init__(self, seats: int, options: Options, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._game = load(self.parameters.game, *self.parameters.values(seats, options).items())
        self._state = self._game.new_initial_state()
        self._seed = seed
        self._draws = self._actions = 0
        self._chosen: dict[int, int] = {}
        """In a simultaneous turn, the actions that wait for the other seats'. They are in no view."""
        self._legal: dict[int, dict[str, int]] = {}
        """The named actions of this turn, for each seat that has needed them."""
        self._begin_turn()

    @classmethod
    def longest(cls, options: Options) -> int:
        # The matchmaker asks, and so OpenSpiel is given no value that a user has chosen.
        return min(cls.usual_length, MOST_ACTIONS) if cls.parameters.are_usual(options) else MOST_ACTIONS

    def apply(self, seat: int, action: Json) -> None:
        if not isinstance(action, str):
            raise MalformedAction("an action is a string, from the list of legal actions")
        if (number := self._named_actions(seat).get(action)) is None:
            raise IllegalAction("that is not in the list of legal actions")
        self._actions += 1
        if self._state.is_simultaneous_node():
            self._chosen[seat] = number
            self.to_act = tuple(other for other in self.to_act if other != seat)
            if self.to_act:
                return
            # OpenSpiel wants a number even for a seat that has no action.
            self._state.apply_actions([self._chosen.pop(each, 0) for each in range(self.seats)])
        else:
            self._state.apply_action(number)
        self._begin_turn()

    def view(self, seat: int | None) -> str:
        if seat is None:
            if self._game.get_type().information != pyspiel.GameType.Information.PERFECT_INFORMATION:
                return NOTHING_PUBLIC
            seat = 0
        state = self._state
        text = state.information_state_string(seat) if self.shows_information_state else state.observation_string(seat)
        return _COLOUR.sub("", text)

    def legal_actions(self, seat: int) -> list[str]:
        return list(self._named_actions(seat))

    def _named_actions(self, seat: int) -> dict[str, int]:
        """OpenSpiel's names. Where it has none, or the same for several, its numbers tell them apart."""
        if seat not in self._legal:
            numbers = self._state.legal_actions(seat)
            names = [" ".join(self._state.action_to_string(seat, number).split()) for number in numbers]
            uses = Counter(names)
            self._legal[seat] = {
                name if name and uses[name] == 1 else f"{name} #{number}".lstrip(): number
                for name, number in zip(names, numbers, strict=True)
            }
        return self._legal[seat]

    def _begin_turn(self) -> None:
        state = self._state
        self._legal.clear()
        while state.is_chance_node():
            state.apply_action(self._draw(state.chance_outcomes()))
        if state.is_terminal() or self._actions >= MOST_ACTIONS:
            scores = [score + 0.0 for score in state.returns()]  # The sum turns -0.0 into 0.0.
            self.outcome = Outcome.by_score(scores, "game_over" if state.is_terminal() else "move_limit")
        elif state.is_simultaneous_node():
            self.to_act = tuple(seat for seat in range(self.seats) if state.legal_actions(seat))
        else:
            self.to_act = (state.current_player(),)

    def _draw(self, outcomes: list[tuple[int, float]]) -> int:
        """Each draw is a hash of the seed, so that the cards that a player has seen tell nothing of the others."""
        self._draws += 1
        digest = blake2b(b"chance %d %d" % (self._seed, self._draws), digest_size=6).digest()
        numbers, chances = zip(*sorted(outcomes), strict=True)
        bounds = list(accumulate(chances))
        return int(numbers[bisect_right(bounds, int.from_bytes(digest) / 2**48 * bounds[-1])])


@lru_cache(maxsize=64)
def load(name: str, *parameters: tuple[str, Json]) -> Any:
    return pyspiel.load_game(name, dict(parameters))
