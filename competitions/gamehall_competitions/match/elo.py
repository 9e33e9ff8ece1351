"""Estimates from a pentanomial. A pair's *lead* is its share of the points less ½."""

import math
from statistics import NormalDist
from typing import Final, NamedTuple

from gamehall_proto.match.tally import Pentanomial

LEADS: Final = (-0.5, -0.25, 0.0, 0.25, 0.5)
NORMALIZED_ELO: Final = 800 / math.log(10) / math.sqrt(2)
"""Of a mean lead of one standard deviation."""
Z_95: Final = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float | None = None
    error: float | None = None
    """Half the width of the 95% interval."""


def lead_at(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400)) - 0.5


def elo_at(lead: float) -> float:
    return 400 * math.log10((0.5 + lead) / (0.5 - lead))


def mean_and_deviation(pentanomial: Pentanomial) -> tuple[float, float]:
    """Of the lead. There must be a pair."""
    pairs, cells = sum(pentanomial), list(zip(pentanomial, LEADS, strict=True))
    mean = sum(count * lead for count, lead in cells) / pairs
    return mean, math.sqrt(sum(count * (lead - mean) ** 2 for count, lead in cells) / pairs)


def finite_lead(pentanomial: Pentanomial) -> float:
    """The mean. A clean sweep would be infinite in Elo, so it is taken as if one game had been drawn."""
    most = 0.5 - 0.25 / sum(pentanomial)
    return max(-most, min(most, mean_and_deviation(pentanomial)[0]))


def logistic_elo(pentanomial: Pentanomial) -> Estimate:
    """There is no error if the pairs all scored alike, or if the interval reaches a clean sweep."""
    if not (pairs := sum(pentanomial)):
        return Estimate()
    mean, deviation = mean_and_deviation(pentanomial)
    margin = Z_95 * deviation / math.sqrt(pairs)
    if not deviation or abs(mean) + margin >= 0.5:
        return Estimate(elo_at(finite_lead(pentanomial)))
    return Estimate(elo_at(mean), (elo_at(mean + margin) - elo_at(mean - margin)) / 2)


def normalized_elo(pentanomial: Pentanomial) -> Estimate:
    if (pairs := sum(pentanomial)) == max(pentanomial):
        return Estimate()
    mean, deviation = mean_and_deviation(pentanomial)
    return Estimate(NORMALIZED_ELO * mean / deviation, NORMALIZED_ELO * Z_95 / math.sqrt(pairs))


def likelihood_of_superiority(pentanomial: Pentanomial) -> float | None:
    if not (pairs := sum(pentanomial)):
        return None
    mean, deviation = mean_and_deviation(pentanomial)
    if deviation:
        return NormalDist().cdf(mean / deviation * math.sqrt(pairs))
    # The normal law would be certain after one pair. This is the chance that a coin which always fell one way is bent
    # that way, if every bias was as likely beforehand.
    return 0.5 + math.copysign(0.5 - 0.5 ** (pairs + 1), mean) if mean else 0.5


def deviations_ahead(pentanomial: Pentanomial) -> float:
    """The total lead, over the deviation that it would have if each pair might as well have gone the other way."""
    cells = list(zip(pentanomial, LEADS, strict=True))
    squares = sum(count * lead**2 for count, lead in cells)
    return sum(count * lead for count, lead in cells) / math.sqrt(squares) if squares else 0.0
