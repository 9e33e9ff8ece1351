"""The ratings as they are shown, and the work that keeps them up to date.

A whole fit of a large ladder takes many slices. Meanwhile the versions of each new game are fitted one by one, which
is nearly right, so that the game shows at once.
"""

import math
from typing import Final

import numpy as np

from gamehall_competitions.ladder.errors import own_variances, scale_information
from gamehall_competitions.ladder.fit import fit, fit_one
from gamehall_competitions.ladder.games import Floats, padded
from gamehall_competitions.ladder.pairs import Pairs, Rows
from gamehall_competitions.ladder.slices import Steps, run_slice

_MAX_FITTED_ALONE: Final = 256
"""If more versions than this have new games, they wait for a whole fit."""


class Ratings:
    def __init__(self, seats: int) -> None:
        self.strengths: Floats = np.zeros(1)
        self.variances: Floats = np.zeros(1)
        """Each version's own. It is 0 for one without a rating."""
        self.is_loading = False
        self._scale_variance = 0.0
        self._seats = seats
        self._changed: set[int] = set()
        self._fitted_alone: set[int] = set()
        self._is_fit_due = False
        self._fit: Steps[None] | None = None

    @property
    def is_current(self) -> bool:
        return not self._is_fit_due and self._fit is None

    def grow(self, size: int) -> None:
        self.strengths, self.variances = padded(self.strengths, size), padded(self.variances, size)

    def note_games_of(self, versions: list[int]) -> None:
        self._is_fit_due = True
        self._changed.update(versions)
        if len(self._changed) > _MAX_FITTED_ALONE:
            self.start_again()

    def start_again(self) -> None:
        """Show what there is, until a whole fit is done."""
        self.is_loading, self._is_fit_due, self._fit = True, True, None
        self._changed.clear()

    def work(self, pairs: Pairs) -> None:
        if self._fit is None and self._is_fit_due:
            # Fitting one by one needs the opponents' ratings.
            self.is_loading = self.is_loading or not self._scale_variance
            if self.is_loading:
                self._changed.clear()
        if not self.is_loading and not run_slice(self._fit_alone(pairs)):
            return
        if self._fit is None and self._is_fit_due:
            self._is_fit_due, self._fitted_alone = False, set()
            self._fit = self._fit_all(list(pairs.blocks.values()), self.strengths.copy())
        if self._fit and run_slice(self._fit):
            self._fit = None

    def has(self, version: int) -> bool:
        return bool(self.variances[version])

    def deviation(self, version: int, other: int = 0) -> float:
        """Of a strength, or of its lead over another."""
        lead = self.strengths[version] - self.strengths[other]
        return math.sqrt(self.variances[version] + self.variances[other] + lead**2 * self._scale_variance)

    def _fit_alone(self, pairs: Pairs) -> Steps[None]:
        while self._changed:
            row = pairs.row(version := self._changed.pop())
            if len(row.versions):
                self.strengths[version] = fit_one(row, self.strengths)
                self.variances[version] = own_variances(row, np.exp(self.strengths), self._seats)[0]
                self._fitted_alone.add(version)
                yield 100 + 0.01 * len(self.strengths) + 0.05 * len(row.opponents)

    def _fit_all(self, blocks: list[Rows], start: Floats) -> Steps[None]:
        strengths = yield from fit(blocks, start)
        variances, odds, information = np.zeros(len(strengths)), np.exp(strengths), 0.0
        for rows in blocks:
            variances[rows.versions] = own_variances(rows, odds, self._seats)
            information += scale_information(rows, strengths, odds)
            yield 70 + 0.04 * len(rows.opponents)
        strengths[variances == 0] = 0
        strengths, variances = padded(strengths, len(self.strengths)), padded(variances, len(self.strengths))
        # These have games that this fit has not seen.
        newer = list(self._fitted_alone)
        strengths[newer], variances[newer] = self.strengths[newer], self.variances[newer]
        self.strengths, self.variances, self.is_loading = strengths, variances, False
        # If all are about equal, stretching the scale means nothing.
        self._scale_variance = 1 / max(information, 1) if blocks else 0
