"""What counts as a score."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real


def plain_scores(scores: object) -> tuple[float, ...]:
    """As `int` and `float`, also if they are NumPy's numbers or fractions. Raises `ValueError` for anything else."""
    if not isinstance(scores, Iterable) or isinstance(scores, Mapping | Set | str | bytes):
        raise ValueError(f"scores must list a number for each seat, in order, and is {scores!r:.80}")
    return tuple(_plain_score(seat, score) for seat, score in enumerate(scores))


def _plain_score(seat: int, score: object) -> float:
    if isinstance(score, bool) or not isinstance(score, Real):
        raise ValueError(f"a score must be an int or a float, and seat {seat} has {score!r:.80}")
    try:
        number = float(score)
    except OverflowError:
        raise ValueError(f"a score must be a finite number, and that of seat {seat} is too large for a float") from None
    if not math.isfinite(number):
        raise ValueError(f"a score must be a finite number, and that of seat {seat} is {number}")
    return int(score) if isinstance(score, Integral) else number
