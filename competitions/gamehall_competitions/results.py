"""A tournament's decided games as arrays, with a row for each game and a column for each seat.

Standings are worked out on the loop that also detects failures, from as many as 50,000 games.
"""

from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamehall_competitions.state import TournamentState


class Results:
    def __init__(self, state: TournamentState) -> None:
        bouts = [bout for match in state.matches.values() for bout in match.bouts if bout.entrants and bout.points]
        seats, self._field = state.head.spec.seats, len(state.head.entrants)
        self.entrants = np.fromiter(chain.from_iterable(bout.entrants or () for bout in bouts), int).reshape(-1, seats)
        self.points = np.fromiter(chain.from_iterable(bout.points or () for bout in bouts), float).reshape(-1, seats)
        self.has_played = np.array([bout.was_played for bout in bouts], bool)[:, None].repeat(seats, axis=1)
        self.scores = np.full(self.points.shape, np.nan)
        """Not a number where there is none."""
        if scored := [game for game, bout in enumerate(bouts) if bout.scores]:
            self.scores[scored] = [bouts[game].scores for game in scored]
        for game, bout in enumerate(bouts):
            for entrant in bout.missing:
                self.has_played[game, (bout.entrants or ()).index(entrant)] = False

    def of_others(self, by_seat: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each game and seat, the values of the game's other seats, along a new first axis."""
        return np.stack([np.roll(by_seat, shift, axis=1) for shift in range(1, by_seat.shape[1])])

    def totals(self, by_seat: ArrayLike) -> list[float]:
        """Each entrant's sum of a value that every game has for every seat."""
        totals = np.bincount(self.entrants.ravel(), np.ravel(by_seat), minlength=self._field)
        return [float(total) for total in totals]

    def counts(self, by_seat: ArrayLike) -> list[int]:
        """How often something was true of each entrant."""
        return [int(total) for total in self.totals(by_seat)]
