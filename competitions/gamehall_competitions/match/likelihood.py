"""The log-likelihood ratio of Van den Bergh's generalized SPRT.

A hypothesis allows many distributions of a pair's lead, and is judged by the one under which the counts are most
likely. Its *misfit* is how far that log-likelihood falls short of the counts' own frequencies'.

Logistic Elo fixes the mean lead, which is a linear constraint. Normalized Elo fixes the mean as a share of the lead's
root mean square (rms), which is a curved one. Its tangent at a given rms is linear, so the search is for the rms whose
tangent gives a distribution with that same rms.
"""

import math
import operator
from collections.abc import Sequence
from typing import Final, NamedTuple

from gamehall_competitions.match.elo import LEADS, NORMALIZED_ELO, lead_at
from gamehall_proto.match.tally import Pentanomial
from gamehall_proto.match.terms import Sprt

_EMPTY_COUNT: Final = 0.001
_MAX_STEPS: Final = 100
_MISFIT_TOLERANCE: Final = 1e-6
_RMS_TOLERANCE: Final = 1e-6
"""Relative. The error of a misfit goes with its square."""


class _Fit(NamedTuple):
    misfit: float
    rms: float


def log_likelihood_ratio(pentanomial: Pentanomial, sprt: Sprt) -> float:
    """Above 0 if the pairs speak for `elo1`."""
    if not any(pentanomial):
        return 0.0
    counts = [count or _EMPTY_COUNT for count in pentanomial]
    misfit = _normalized_misfit if sprt.model == "normalized" else _logistic_misfit
    return misfit(counts, sprt.elo0) - misfit(counts, sprt.elo1)


def _logistic_misfit(counts: Sequence[float], elo: float) -> float:
    mean = lead_at(elo)
    return _fit(counts, [lead - mean for lead in LEADS]).misfit


def _normalized_misfit(counts: Sequence[float], elo: float) -> float:
    if elo < 0:
        return _normalized_misfit(counts[::-1], -elo)
    share = elo / math.hypot(elo, NORMALIZED_ELO)
    if share < 1e-12:
        return _logistic_misfit(counts, 0)
    rms = _rms_of(counts)
    if _dot(counts, _tangent(share, rms)) > 0:
        return _misfit_from_above(counts, share, rms)
    # There can be two local bests: one makes up the lead with pairs of 1½ points, and one with pairs of 2.
    return min(_misfit_from_below(counts, share, start) for start in (share * LEADS[3], LEADS[4]))


def _misfit_from_below(counts: Sequence[float], share: float, rms: float) -> float:
    """For counts that are worse than the hypothesis. Whatever meets a tangent is good enough, so each step gains."""
    best = math.inf
    for _ in range(_MAX_STEPS):
        misfit, rms = _fit(counts, _tangent(share, rms))
        if misfit > best - _MISFIT_TOLERANCE:
            break
        best = misfit
    return min(best, misfit)


def _misfit_from_above(counts: Sequence[float], share: float, own_rms: float) -> float:
    """For counts that are better than the hypothesis. Plain steps may swing, so these are secants within a bracket."""
    low, high = -30.0, math.log(LEADS[4])
    at, before = math.log(own_rms), None
    for _ in range(_MAX_STEPS):
        tangent = _tangent(share, math.exp(at))
        misfit, rms = _fit(counts, tangent) if _dot(counts, tangent) > 0 else (0.0, own_rms)
        gap = math.log(rms) - at
        low, high = (at, high) if gap > 0 else (low, at)
        if min(abs(gap), high - low) < _RMS_TOLERANCE:
            break
        step = gap * (at - before[0]) / (before[1] - gap) if before and before[1] != gap else gap
        before = at, gap
        at = at + step if low < at + step < high else (low + high) / 2
    return misfit


def _tangent(share: float, rms: float) -> list[float]:
    return [lead - share * (lead * lead / rms + rms) / 2 for lead in LEADS]


def _fit(counts: Sequence[float], values: Sequence[float]) -> _Fit:
    """The likeliest distribution in which `values`, some of each sign, have a mean of 0.

    It is proportional to `count / (1 + tilt * value)`, for the tilt that gives that mean. The equation has a pole at
    the least value. Multiplied by that denominator it is convex, so Newton's method goes from 0 straight to the root.
    """
    if _dot(counts, values) < 0:
        values = [-value for value in values]
    cells, least, tilt = list(zip(counts, values, strict=True)), min(values), 0.0
    for _ in range(_MAX_STEPS):
        total = slope = 0.0
        for count, value in cells:
            divisor = 1 + tilt * value
            term = count * value / divisor
            total += term
            slope += term * (value - least) / divisor
        if total <= 0 or slope <= 0:
            break
        room = 1 + tilt * least
        step = total * room / slope
        tilt += step
        if step * -least < 1e-7 * room and step <= 1e-7 * tilt:
            break
    misfit = sum(count * math.log1p(tilt * value) for count, value in cells)
    return _Fit(misfit, _rms_of([count / (1 + tilt * value) for count, value in cells]))


def _rms_of(weights: Sequence[float]) -> float:
    return math.sqrt(((weights[0] + weights[4]) / 4 + (weights[1] + weights[3]) / 16) / sum(weights))


def _dot(counts: Sequence[float], values: Sequence[float]) -> float:
    return math.fsum(map(operator.mul, counts, values))
