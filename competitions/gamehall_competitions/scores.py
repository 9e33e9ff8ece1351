"""Mean scores. They are shown with grades and break ties in a cup, so errors of rounding must separate nobody."""

from collections.abc import Sequence
from math import fsum
from typing import Final

SCALE: Final = 2.0**-16
"""Scores are multiplied by this before they are added, so that no sum overflows. A power of two rounds nothing."""
_NOISE: Final = 1e-14


def mean_of(scores: Sequence[float]) -> float:
    """0 if there are none."""
    scaled = [score * SCALE for score in scores]
    return mean_from_sums(fsum(scaled), fsum(map(abs, scaled)), len(scores))


def mean_from_sums(total: float, unsigned_total: float, games: int) -> float:
    """The sums are of scores times `SCALE`. Scores that cancel, such as 0.1, 0.2 and -0.3, give exactly 0."""
    return float(f"{total / games / SCALE:.12g}") if abs(total) > _NOISE * unsigned_total else 0.0
