"""One game of random actions, which can be replayed to any position.

A *step* is one action, or in real time an action of each seat and then a tick. A *position* is a number of steps.
"""

from collections.abc import Sequence
from typing import Final, TypeAlias

from pydantic_core import from_json

from gamehall_games.conformance.views import fingerprint, viewers
from gamehall_games.contract import MAX_ACTIONS, GameFault, check_opening, check_state, encode_checked
from gamehall_games.game import Dice, Game, IllegalAction, Options

TICKS: Final = 30
"""A real-time game is played only this far, because random input may take hours to end it."""

Step: TypeAlias = Sequence[tuple[int, bytes]]
"""Seats, each with its action as JSON."""


class RandomGame:
    def __init__(self, rules: type[Game], seats: int, options: Options, seed: int) -> None:
        self.rules, self.seats, self.options, self.seed = rules, seats, options, seed
        self.dice = Dice(seed + 1)
        """For the actions, and then for experiments."""
        self.steps: list[Step] = []
        self.fingerprints: list[bytes] = []
        """By position."""
        self.changes: list[bytes] = []
        """In real time, what each viewer was sent after each tick."""
        self._play()

    def replay(self, position: int) -> Game:
        """Unlike the first time, nobody looks at the game between the steps. A referee replays it in that way."""
        game = self.rules(self.seats, self.options, self.seed)
        for step in self.steps[:position]:
            try:
                for seat, action in step:
                    game.apply(seat, from_json(action))
            except IllegalAction:
                raise GameFault("the same seed and actions give a different game") from None
            if game.tick_ms:
                game.tick()
        return game

    def check_replay(self, position: int) -> None:
        if fingerprint(self.replay(position)) != self.fingerprints[position]:
            steps = "ticks" if self.rules.tick_ms else "actions"
            raise GameFault(f"the same seed and actions give a different game after {position} {steps}")

    def _play(self) -> None:
        game = self.replay(0)
        check_opening(game)
        self.fingerprints.append(fingerprint(game))
        while game.outcome is None and len(self.steps) < most_steps(game):
            self.steps.append(random_step(game, game.to_act, self.dice))
            play_step(game, self.steps[-1])
            self.fingerprints.append(fingerprint(game))
            if game.tick_ms:
                self.changes += [encode_checked("changes", game.changes(viewer)) for viewer in viewers(self.seats)]
        check_ended(game)


def most_steps(game: Game) -> int:
    return TICKS if game.tick_ms else MAX_ACTIONS


def check_ended(game: Game) -> None:
    if game.outcome is None and not game.tick_ms:
        raise GameFault(f"random play does not end within {MAX_ACTIONS} actions")


def random_step(game: Game, seats: Sequence[int], dice: Dice) -> Step:
    actors = seats if game.tick_ms else [seats[dice.below(len(seats))]]
    return [(seat, encode_checked("an action", game.random_action(seat, dice))) for seat in actors]


def play_step(game: Game, step: Step) -> None:
    for seat, action in step:
        try:
            game.apply(seat, from_json(action))
        except IllegalAction as error:
            raise refused_offer(action, error) from None
        check_state(game, ())
    if game.tick_ms:
        game.tick()
        check_state(game, ())


def refused_offer(action: bytes, refusal: Exception) -> GameFault:
    return GameFault(f"the game offers the action {action.decode():.60}, but refuses it: {refusal}")
