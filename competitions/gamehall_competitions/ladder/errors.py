"""How uncertain the strengths are. A variance has two parts: a version's own, and that of the scale's length."""

from collections.abc import Sequence

import numpy as np

from gamehall_competitions.ladder.fit import PRIOR, terms_of
from gamehall_competitions.ladder.games import Floats
from gamehall_competitions.ladder.pairs import Rows, weight_at


def own_variances(rows: Rows, odds: Floats, seats: int) -> Floats:
    """For each row, the greater of two estimates.

    The first takes every game as fresh evidence. That is wrong for deterministic programs, which repeat their games,
    and for those that do well against some styles only. So the second takes each opponent as one observation, and
    measures how far the opponents disagree. It is a cluster-robust estimate with the HC2 correction.
    """
    surplus, information = terms_of(rows, odds)
    total = np.add.reduceat(information, rows.starts) + PRIOR
    without_opponent = np.repeat(total, rows.lengths) - information
    by_opponent = np.add.reduceat(surplus**2 / without_opponent, rows.starts) / total / weight_at(seats)
    # With few opponents that estimate is itself uncertain. This is close to what Student's t would add.
    opponents = total**2 / (np.add.reduceat(information**2, rows.starts) + PRIOR**2)
    variances: Floats = np.maximum(1 / total, by_opponent * (1 + 1.3 / opponents) ** 2)
    return variances


def scale_information(rows: Rows, strengths: Floats, odds: Floats) -> float:
    """What these rows tell of a factor that would stretch all strengths. Games between neighbours tell little."""
    gaps = np.repeat(strengths[rows.versions], rows.lengths) - strengths.take(rows.opponents)
    return float((terms_of(rows, odds).information * gaps**2).sum()) / 2


def deviations_apart(rows: Sequence[Rows], strengths: Floats, variances: Floats) -> float:
    """A score test of two versions, each with its row: how far their results are from those of one common strength."""
    both = [int(row.versions[0]) for row in rows]
    odds = np.exp(strengths)
    overdispersion = variances[both] * [terms_of(row, odds).information.sum() + PRIOR for row in rows]
    odds[both] = np.exp(np.average(strengths[both], weights=1 / variances[both]))
    surplus, information = np.array([[term.sum() for term in terms_of(row, odds)] for row in rows]).T
    information += PRIOR
    one, other = surplus / information
    return float((one - other) / np.sqrt((np.maximum(1, overdispersion) / information).sum()))
