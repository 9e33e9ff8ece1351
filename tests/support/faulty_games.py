"""A plug-in whose code fails in whichever way a player asks."""

import itertools
import math
import os
import sys
import time
from contextlib import suppress

from gamehall_games import Game, Outcome


def stubborn_loop(game):
    while True:
        with suppress(BaseException):
            while True:
                pass


def announced_loop(game):
    print("the loop has begun", flush=True)
    sum(itertools.count())


def scoring(*scores):
    return lambda game: setattr(game, "outcome", Outcome((), "points", scores))


FAULTS = {
    "raise": lambda game: 1 / 0,
    "loop": stubborn_loop,
    "sleep": lambda game: time.sleep(3600),
    "loop in C": announced_loop,
    "exit": lambda game: sys.exit(3),
    "crash": lambda game: os._exit(3),
    "nobody to act": lambda game: setattr(game, "to_act", ()),
    "stranger to act": lambda game: setattr(game, "to_act", (7,)),
    "stranger wins": lambda game: setattr(game, "outcome", Outcome((-1,), "luck")),
    "score NaN": scoring(math.nan),
    "score infinity": scoring(-math.inf),
    "score a huge int": scoring(10**5000),
    "score a string": scoring("7"),
    "score too few": scoring(),
    "score too many": scoring(1, 2),
    "rank a string": lambda game: setattr(game, "outcome", Outcome.by_score(["7"], "points")),
    "huge view": lambda game: setattr(game, "shown", "x" * 300_000),
    "odd view": lambda game: setattr(game, "shown", object()),
}


class Faulty(Game):
    min_seats = max_seats = 1
    shown = 0

    def apply(self, seat, action):
        if action in FAULTS:
            FAULTS[action](self)
        else:
            self.shown += 1

    def view(self, seat):
        return self.shown


class FaultyNotation(Faulty):
    """Only its notation fails."""

    def apply(self, seat, action):
        self.shown += 1

    def public_notation(self, seat, action):
        if action in FAULTS:
            FAULTS[action](self)
        return f"{action} {self.shown}"


class FaultyForTwo(Faulty):
    min_seats = max_seats = 2


class Stillborn(Faulty):
    def __init__(self, seats, options, seed):
        super().__init__(seats, options, seed)
        self.outcome = Outcome((), "over")


class HashOrdered(Faulty):
    def apply(self, seat, action):
        self.outcome = Outcome((), "over")

    def view(self, seat):
        return list(set("abcdefghijklmnop"))

    def random_action(self, seat, dice):
        return 0
