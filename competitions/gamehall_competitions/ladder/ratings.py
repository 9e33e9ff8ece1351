"""The ratings as they are shown, and the work that keeps them up to date.

A whole fit of a large ladder takes many slices. Meanwhile the versions of each new game are fitted one by one, which
is nearly right, so that the game shows at once.
"""

import math
from typing import Final

import numpy as np

from gamehall_competitions.ladder.errors import deviations_apart, own_variances, scale_information
from gamehall_competitions.ladder.fit import PRIOR, fit, fit_one
from gamehall_competitions.ladder.games import Floats, padded
from gamehall_competitions.ladder.pairs import Pairs, Rows
from gamehall_competitions.ladder.slices import Steps, run_slice

_MAX_FITTED_ALONE: Final = 256
"""If a batch has games of more versions than this, they wait for a whole fit."""
_FAR_APART: Final = 2
"""Up to this lead, an interval is nearly symmetric."""


class Ratings:
    def __init__(self, seats: int, *, is_repeatable: bool = False) -> None:
        """A repeatable fit always starts from 0. It takes longer, but even its rounding outlasts a restart."""
        self.strengths: Floats = np.zeros(1)
        self.variances: Floats = np.zeros(1)
        """Each version's own. It is 0 for one without a rating."""
        self.is_loading = False
        self._average = 0.0
        self._scale_variance = 0.0
        self._seats = seats
        self._is_repeatable = is_repeatable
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
        # Fitting one by one needs the opponents' ratings.
        if len(versions) > _MAX_FITTED_ALONE or (not self._scale_variance and not self.is_loading):
            self.start_again()

    def start_again(self) -> None:
        """What is shown stays until a whole fit is done."""
        self.is_loading, self._is_fit_due, self._fit = True, True, None
        self._changed.clear()

    def work(self, pairs: Pairs) -> None:
        if not self.is_loading and not run_slice(self._fit_alone(pairs)):
            return
        if self._fit is None and self._is_fit_due:
            self._is_fit_due, self._changed, self._fitted_alone = False, set(), set()
            start = np.zeros(len(self.strengths)) if self._is_repeatable else self.strengths.copy()
            self._fit = self._fit_all(list(pairs.blocks.values()), start)
        if self._fit and run_slice(self._fit):
            self._fit = None

    def has(self, version: int) -> bool:
        return bool(self.variances[version])

    def lead(self, version: int, other: int = 0) -> tuple[float, float]:
        """Over another version, or else over the average, and its standard deviation."""
        lead = float(self.strengths[version] - (self.strengths[other] if other else self._average))
        return lead, math.sqrt(self.variances[version] + self.variances[other] + lead**2 * self._scale_variance)

    def lead_of_average(self, other: "Ratings") -> float:
        """The lead here of what is the average there. It puts the other's leads on this scale."""
        if not (is_rated := other.variances > 0).any():
            return 0
        return float(np.average(self.strengths[is_rated], weights=1 / other.variances[is_rated])) - self._average

    def difference(self, pairs: Pairs, version: int, other: int) -> tuple[float, float]:
        """Like `lead`, but the deviation is that on the side towards no difference.

        A version that lost every game may be any amount weaker than its rating, but it cannot be much stronger.
        """
        lead, deviation = self.lead(version, other)
        if _FAR_APART < abs(lead) < 2 * deviation:
            rows = [pairs.row(version), pairs.row(other)]
            if all(len(row.versions) for row in rows):
                apart = deviations_apart(rows, self.strengths, self.variances)
                deviation = min(deviation, lead / apart) if lead * apart > 0 else deviation
        return lead, deviation

    def _fit_alone(self, pairs: Pairs) -> Steps[None]:
        while self._changed:
            row = pairs.row(version := self._changed.pop())
            if len(row.versions):
                self.strengths[version] = fit_one(row, self.strengths)
                self.variances[version] = own_variances(row, np.exp(self.strengths), self._seats)[0]
                self._fitted_alone.add(version)
                yield 100 + 0.01 * len(self.strengths) + 0.05 * len(row.opponents)

    def _fit_all(self, blocks: list[Rows], strengths: Floats) -> Steps[None]:
        strengths = yield from fit(blocks, strengths)
        odds, variances, information = np.exp(strengths), np.zeros(len(strengths)), 0.0
        for rows in blocks:
            variances[rows.versions] = own_variances(rows, odds, self._seats)
            information += scale_information(rows, strengths, odds)
            yield 70 + 0.04 * len(rows.opponents)
        information += PRIOR * float((strengths[variances > 0] ** 2).sum())
        # If all are about equal, stretching the scale means nothing.
        self._show(strengths, variances, 1 / max(information, 1) if blocks else 0)

    def _show(self, strengths: Floats, variances: Floats, scale_variance: float) -> None:
        if (is_rated := variances > 0).any():
            # Weighted by certainty, so that versions which lose every game do not raise everybody else's number.
            self._average = float(np.average(strengths[is_rated], weights=1 / variances[is_rated]))
        strengths, variances = padded(strengths, len(self.strengths)), padded(variances, len(self.strengths))
        # These have games that the fit has not seen.
        newer = list(self._fitted_alone)
        strengths[newer], variances[newer] = self.strengths[newer], self.variances[newer]
        self.strengths, self.variances, self._scale_variance = strengths, variances, scale_variance
        self.is_loading = False
