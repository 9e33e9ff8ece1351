"""The Bradley-Terry fit. Strengths are in natural units: a lead of 1 gives odds of e to 1.

A normal prior makes the posterior strictly concave, so there is one best fit, wherever the search starts. Newton's
method finds it, with conjugate gradients for each step, since these need only passes over the blocks of rows.
"""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from gamehall_competitions.ladder.games import Floats
from gamehall_competitions.ladder.pairs import WHOLE, Rows
from gamehall_competitions.ladder.slices import Steps

ELO: Final = 400 / math.log(10)
"""In one natural unit."""
PRIOR_DEVIATION_ELO: Final = 400
PRIOR: Final = (ELO / PRIOR_DEVIATION_ELO) ** 2
"""Its precision."""
_TOLERANCE: Final = 1e-7
"""Of the gradient. No rating is then further than 0.0002 Elo from the best fit."""
_MAX_STEP: Final = 3
_MAX_NEWTON_STEPS: Final = 200
_MAX_GRADIENT_STEPS: Final = 300


class Terms(NamedTuple):
    """For each entry of some rows."""

    surplus: Floats
    """The points scored, less those that the strengths predict."""
    information: Floats


class _Slope(NamedTuple):
    gradient: Floats
    diagonal: Floats
    information: list[Floats]
    """By block. With `diagonal`, this is the Hessian."""


def terms_of(rows: Rows, odds: Floats) -> Terms:
    """`odds` is the exponential of each version's strength."""
    own = np.repeat(odds[rows.versions], rows.lengths)
    chance = own / (own + odds.take(rows.opponents))
    expected = rows.weights * chance
    return Terms((rows.points - expected) * (1 / WHOLE), expected * (1 - chance) * (1 / WHOLE))


def fit(blocks: Sequence[Rows], start: Floats) -> Steps[Floats]:
    """A version that has no row keeps the strength that it starts with."""
    strengths, is_careful = start, False
    slope = yield from _slope_at(blocks, strengths)
    for _ in range(_MAX_NEWTON_STEPS):
        if np.abs(slope.gradient).max() < _TOLERANCE:
            break
        step = yield from _newton_step(blocks, slope)
        before, spread = _dot(slope.gradient, slope.gradient), 2 * float(np.abs(step).max())
        # The shorter step is sure to improve a logistic fit, but from far away it takes more of them.
        strengths = strengths + step * (math.log1p(spread) / spread if is_careful else min(1, 2 * _MAX_STEP / spread))
        slope.information.clear()
        slope = yield from _slope_at(blocks, strengths)
        is_careful = is_careful or _dot(slope.gradient, slope.gradient) >= before
    return strengths


def fit_one(row: Rows, strengths: Floats) -> float:
    """The strength of the row's version, if the others are right."""
    odds, version = np.exp(strengths), row.versions[0]
    strength = float(strengths[version])
    for _ in range(12):
        surplus, information = terms_of(row, odds)
        step = float((surplus.sum() - PRIOR * strength) / (information.sum() + PRIOR))
        strength += math.copysign(math.log1p(abs(step)), step)
        if abs(step) < 0.01:
            break
        odds[version] = math.exp(strength)
    return strength


def _slope_at(blocks: Sequence[Rows], strengths: Floats) -> Steps[_Slope]:
    slope, odds = _Slope(np.zeros(len(strengths)), np.full(len(strengths), PRIOR), []), np.exp(strengths)
    for rows in blocks:
        surplus, information = terms_of(rows, odds)
        slope.gradient[rows.versions] = np.add.reduceat(surplus, rows.starts) - PRIOR * strengths[rows.versions]
        slope.diagonal[rows.versions] += np.add.reduceat(information, rows.starts)
        slope.information.append(information)
        yield 25 + 0.013 * len(information)
    return slope


def _newton_step(blocks: Sequence[Rows], slope: _Slope) -> Steps[Floats]:
    size = float(np.abs(slope.gradient).max())
    # Far from the best fit, an exact step would be wasted.
    enough = max(_TOLERANCE / 2, size * min(0.05, size))
    step, residual = np.zeros(len(slope.gradient)), slope.gradient
    direction = residual / slope.diagonal
    progress = _dot(residual, direction)
    for _ in range(_MAX_GRADIENT_STEPS):
        image = slope.diagonal * direction
        for rows, information in zip(blocks, slope.information, strict=True):
            image[rows.versions] -= np.add.reduceat(information * direction.take(rows.opponents), rows.starts)
            yield 8 + 0.004 * len(information)
        length = progress / _dot(direction, image)
        step, residual = step + length * direction, residual - length * image
        if np.abs(residual).max() < enough:
            break
        scaled = residual / slope.diagonal
        progress, before = _dot(residual, scaled), progress
        direction = scaled + progress / before * direction
        yield 15 + 0.01 * len(step)
    return step


def _dot(one: Floats, other: Floats) -> float:
    # Not `@`, which starts threads for long vectors, and waits for them on a busy machine.
    return float((one * other).sum())
