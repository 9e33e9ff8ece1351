"""A ladder whose programs have known strengths, and whose games are drawn by lot."""

import math
from collections import Counter
from random import Random

import numpy as np

from gamehall_competitions.ladder import Ladder
from gamehall_proto.arena.results import FILLER, pack_result

ELO = 400 / math.log(10)


def finish_work(ladder):
    while not ladder.is_current:
        ladder.work()
    return ladder


class Season:
    """Any two programs finish in an order with the chances that their Elo gives, at a table too.

    Deterministic programs have the same luck whenever the same ones sit in the same seats.
    """

    def __init__(self, seed, seats=2, games=100, games_per_mark=20, *, deterministic=False):
        self.ladder = Ladder(seats, games, games_per_mark)
        self.rng = Random(seed)
        self.elo = {FILLER: -400}
        self.standing = {}
        self.marks = []
        self.tables = []
        self.results = bytearray()
        self.loses_to = {}
        """For a version, those behind which it finishes on purpose."""
        self.deadlines = {}
        """Those that have passed, by entrant."""
        self._seed = seed
        self._deterministic = deterministic
        self._program = {FILLER: FILLER}

    def submit(self, entrant, elo):
        self.standing[entrant] = version = self._new_version(elo)
        self.ladder.set_field(self.standing, self.marks)
        return version

    def choose(self, entrant, version):
        self.standing[entrant] = version
        self.ladder.set_field(self.standing, self.marks)

    def submit_unchanged(self, entrant):
        old = self.standing[entrant]
        new = self.submit(entrant, self.elo[old])
        self._program[new] = self._program[old]
        return new

    def enter(self, entrants, deviation=200):
        return [self.submit(entrant, self.rng.gauss(0, deviation)) for entrant in range(entrants)]

    def add_mark(self, elo):
        self.marks.append(version := self._new_version(elo))
        self.ladder.set_field(self.standing, self.marks)
        return version

    def take(self, sets, can_run=lambda _: True):
        tables = []
        while len(tables) < sets and (table := self.ladder.next_set(self.rng, can_run)):
            tables.append(table)
        return tables

    def play(self, tables):
        games = [table[turn:] + table[:turn] for table in tables for turn in range(len(table))]
        packed = b"".join(pack_result(game, self._places(game), self.ladder.deadline_of(game)) for game in games)
        self.ladder.add(packed)
        self.results += packed
        for game in games:
            self.ladder.release(game)
        self.tables += tables

    def close(self, deadline=1000, entrants=None):
        self.deadlines |= dict.fromkeys(self.standing if entrants is None else entrants, deadline)
        self.ladder.set_closed(self.deadlines)
        finish_work(self.ladder)

    def settle(self, at_once=4, can_run=lambda _: True):
        """Returns the sets that were played."""
        before = len(self.tables)
        while tables := self.take(at_once, can_run):
            self.play(tables)
            self.ladder.work()
        finish_work(self.ladder)
        return self.tables[before:]

    def miss(self, version):
        """Its rating less the truth, once the other standing versions' ratings and truths have the same average."""
        others = [other for other in self.standing.values() if other != version]
        zero = sum(self.ladder.rating(other).rating - self.elo[other] for other in others) / len(others)
        return self.ladder.rating(version).rating - zero - self.elo[version]

    def is_covered(self, version):
        return abs(self.miss(version)) <= self.ladder.rating(version).error

    def rank_correlation(self):
        pairs = [(self.ladder.rating(version).rating, self.elo[version]) for version in self.standing.values()]
        return np.corrcoef(np.array(pairs).T.argsort().argsort())[0, 1]

    def _new_version(self, elo):
        version = len(self.elo)
        self.elo[version], self._program[version] = elo, version
        return version

    def _places(self, game):
        dice = Random(str([self._seed, *map(self._program.get, game)])) if self._deterministic else self.rng
        shown = [self.elo[version] / ELO - math.log(dice.expovariate(1)) for version in game]
        for seat, version in enumerate(game):
            if self.loses_to.get(version, set()).intersection(game):
                shown[seat] = -math.inf
        return [1 + sum(other > own for other in shown) for own in shown]


def sets_of(tables):
    return Counter(version for table in tables for version in table)
