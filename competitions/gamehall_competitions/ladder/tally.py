"""The counts of the games that are not excluded."""

import numpy as np

from gamehall_competitions.ladder.games import Batch, Ints, Mask, padded
from gamehall_competitions.ladder.pairs import Pairs
from gamehall_competitions.ladder.slices import Steps


class Tally:
    def __init__(self) -> None:
        self.total = 0
        self.pairs = Pairs()
        self.games: Ints = np.zeros(1, np.int64)
        self.games_among_standing: Ints = np.zeros(1, np.int64)
        """Counted only after the deadline."""

    def grow(self, size: int) -> None:
        self.games, self.games_among_standing = padded(self.games, size), padded(self.games_among_standing, size)

    def add(self, batch: Batch) -> Steps[None]:
        self.total += batch.games
        self.games += _games_of_each(batch.versions, len(self.games))
        yield from self.pairs.add(batch)


def games_among_standing(batch: Batch, is_person: Mask, is_mark: Mask) -> Ints:
    """A game counts if every version in it stands. One against marks alone counts only for a lone entrant."""
    people = is_person[batch.versions]
    all_stand = (people | is_mark[batch.versions] | (batch.versions == 0)).all(axis=0)
    has_rivals = people.sum(axis=0) >= min(2, int(is_person.sum()))
    return _games_of_each(batch.versions[:, all_stand & has_rivals], len(is_person))


def _games_of_each(versions: Ints, size: int) -> Ints:
    games = np.bincount(versions.ravel(), minlength=size)
    games[0] = 0
    return games
