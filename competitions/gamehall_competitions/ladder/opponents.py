"""Whom a version would best meet next."""

from typing import Final

import numpy as np
from numpy.random import Generator

from gamehall_competitions.ladder.fit import PRIOR
from gamehall_competitions.ladder.games import Floats, Ints
from gamehall_competitions.ladder.ratings import Ratings

_NEIGHBOURHOOD: Final = 1 / 6
"""As a share of the field. Nearness is by rank, so that the first and the last have neighbours too."""
_MIN_NEIGHBOURHOOD: Final = 3
_FAR_SHARE: Final = 0.04
"""How often a far opponent is met, beside a near one. These games tie the ends of the scale together."""
_FAIR_USE: Final = 1.25
"""An opponent that has lately been used more than this, beside the average, is chosen ever more rarely."""


def costs(dice: Generator, ratings: Ratings, field: Ints, position: int, sets_met: Floats, use: Floats) -> Floats:
    """For each of the field, as an opponent of the one at `position`. The cheapest is best.

    Always taking the cheapest shares the sets out in proportion to nearness, and as evenly as that allows: a second
    set against one opponent may only repeat the first.
    """
    variances = ratings.variances[field]
    # A version whose rating is uncertain tries opponents from all over its range.
    guesses = dice.normal(ratings.strengths[field], np.sqrt(np.where(variances > 0, variances, 1 / PRIOR)))
    ranks = guesses.argsort().argsort()
    distances = (ranks - ranks[position]) / max(_MIN_NEIGHBOURHOOD, _NEIGHBOURHOOD * len(field))
    nearness = np.exp(-(distances**2) / 2) + _FAR_SHARE
    overuse = np.maximum(1, use / (_FAIR_USE * use.mean() + 1))
    result: Floats = (sets_met + dice.random(len(field))) / nearness * overuse**6
    return result
