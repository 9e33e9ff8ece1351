"""Some of a ladder's games, with their counts and the ratings that they give."""

from collections.abc import Callable, Iterable

import numpy as np

from gamehall_competitions.ladder.games import Batch, Ints, padded
from gamehall_competitions.ladder.pairs import Pairs
from gamehall_competitions.ladder.ratings import Ratings
from gamehall_competitions.ladder.slices import Steps


class Pool:
    def __init__(self, select: Callable[[Batch], Batch], ratings: Ratings) -> None:
        self.ratings = ratings
        self.total = 0
        self.games: Ints = np.zeros(1, np.int64)
        self.pairs = Pairs()
        self.is_recount_due = False
        """Set it when `select` would choose other games than it did."""
        self._select = select

    def grow(self, size: int) -> None:
        self.games = padded(self.games, size)
        self.ratings.grow(size)

    def add(self, batch: Batch) -> Steps[None]:
        if (batch := self._select(batch)).games:
            games = _games_of_each(batch, len(self.games))
            self.total, self.games = self.total + batch.games, self.games + games
            self.ratings.note_games_of(np.flatnonzero(games).tolist())
            yield from self.pairs.add(batch)

    def recount(self, batches: Iterable[Batch]) -> Steps[None]:
        """The old counts are shown meanwhile."""
        self.is_recount_due = False
        total, games, pairs = 0, np.zeros_like(self.games), Pairs()
        for batch in batches:
            selected = self._select(batch)
            total, games = total + selected.games, games + _games_of_each(selected, len(games))
            yield 50 + 0.02 * batch.versions.size
            yield from pairs.add(selected)
        yield from pairs.merge()
        self.total, self.games, self.pairs = total, padded(games, len(self.games)), pairs
        self.ratings.start_again()


def _games_of_each(batch: Batch, size: int) -> Ints:
    games = np.bincount(batch.versions.ravel(), minlength=size)
    games[0] = 0
    return games
