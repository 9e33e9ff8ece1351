"""An OpenSpiel state behind the game interface."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any, ClassVar, Final

import pyspiel
from pydantic_core import to_json

from gamehall_games.action_text import action_text
from gamehall_games.contract import MAX_ACTIONS
from gamehall_games.game import Dice, Game, IllegalAction, Json, MalformedAction, Options, Outcome
from gamehall_games.openspiel.parameters import Parameters

MOST_ACTIONS: Final = MAX_ACTIONS // 2
"""A game ends here with its returns so far. At the hall's own limit it would be void, which a loser could aim for."""
NOTHING_PUBLIC: Final = "This game has hidden information, so only its players see it."

HIDDEN: Final = pyspiel.GameType.Information.IMPERFECT_INFORMATION
_COLOUR: Final = re.compile("\x1b\\[[0-9;]*m")


class Adapter(Game):
    """`rules_of` makes a subclass for each game."""

    __slots__ = ("_actions", "_chosen", "_draws", "_game", "_is_revealed", "_seed", "_state")

    parameters: ClassVar[Parameters]
    shows_information_state: ClassVar[bool]
    redeals: ClassVar[bool]
    most_actions: ClassVar[int]
    usual_length: ClassVar[int]

    def __init__(self, seats: int, options: Options, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._game = load(self.parameters.game, *self.parameters.values(seats, options).items())
        self._state = self._game.new_initial_state()
        self._seed = seed
        self._draws = self._actions = 0
        self._is_revealed = False
        self._chosen: dict[int, int] = {}
        """In a simultaneous turn, the actions that wait for the other seats'. They are in no view."""
        self._begin_turn()

    @classmethod
    def longest(cls, options: Options) -> int:
        # The matchmaker asks, and so OpenSpiel is given no value that a user has chosen.
        return min(cls.usual_length, cls.most_actions) if cls.parameters.are_usual(options) else cls.most_actions

    def apply(self, seat: int, action: Json) -> None:
        wanted = _name_of(action)
        number = next((number for name, number in self._named_actions(seat) if name == wanted), None)
        if number is None and type(action) not in (str, int, list):
            raise MalformedAction("an action is a string, from the list of legal actions")
        if number is None:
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
        if seat is None and self._has_secrets():
            # The end of the game does not reveal it, because a tournament may deal the same cards again.
            return _COLOUR.sub("", str(self._state)) if self._is_revealed else NOTHING_PUBLIC
        state, seat = self._state, seat or 0
        text = state.information_state_string(seat) if self.shows_information_state else state.observation_string(seat)
        return _COLOUR.sub("", text)

    def reveal(self) -> None:
        self._is_revealed = True

    def legal_actions(self, seat: int) -> list[str]:
        return [name for name, _ in self._named_actions(seat)]

    def public_notation(self, seat: int, action: Json) -> str | None:
        is_secret = self._has_secrets() or self._state.is_simultaneous_node()
        return None if is_secret else action_text(_name_of(action))

    def redeal(self, viewer: int | None, dice: Dice) -> None:
        state = self._state
        if self.redeals and self.outcome is None:
            self._state = state.resample_from_infostate(viewer or 0, lambda: dice.below(1 << 24) / (1 << 24))
        elif state.is_simultaneous_node() and not self._has_secrets():
            others = [seat for seat in self._chosen if seat != viewer]
            self._chosen |= {seat: dice.shuffled(state.legal_actions(seat))[0] for seat in others}
        else:
            raise NotImplementedError

    def _has_secrets(self) -> bool:
        """The loaded game is asked, because a parameter can hide what is otherwise open."""
        return bool(self._game.get_type().information == HIDDEN)

    def _named_actions(self, seat: int) -> Iterator[tuple[str, int]]:
        """OpenSpiel's names and numbers. A name that is empty, or is taken, has the number added."""
        taken = {""}
        for number in self._state.legal_actions(seat):
            name = " ".join(self._state.action_to_string(seat, number).split())
            yield f"{name} #{number}".lstrip() if name in taken else name, number
            taken.add(name)

    def _begin_turn(self) -> None:
        state = self._state
        while state.is_chance_node():
            state.apply_action(self._draw(state.chance_outcomes()))
        if state.is_terminal() or self._actions >= self.most_actions:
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
        outcomes.sort()
        bounds = list(accumulate([chance for _, chance in outcomes]))
        return outcomes[bisect_right(bounds, int.from_bytes(digest) / 2**48 * bounds[-1])][0]


def _name_of(action: Json) -> str:
    """A line such as 8, null or [0,3,7] is read as JSON before it comes here."""
    return action if isinstance(action, str) else to_json(action).decode()


@lru_cache(maxsize=64)
def load(name: str, *parameters: tuple[str, Json]) -> Any:
    return pyspiel.load_game(name, dict(parameters))
