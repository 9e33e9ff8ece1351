"""Runs the real sequential test on pairs that are drawn at random, with a true Elo that is known."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gamehall_competitions.match.elo import NORMALIZED_ELO, lead_at
from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.likelihood import log_likelihood_ratio
from gamehall_competitions.match.stopping import bounds_of, verdict_at
from gamehall_proto.match.tally import Meeting

LEADS = np.linspace(-0.5, 0.5, 5)
STYLES = {"drawless": (0, 1), "mixed": (1, 1), "drawish": (18, 1), "lopsided": (0, 10), "decided by pair": None}
"""The odds of a draw against a win of either side, and the factor by which the first seat raises the odds of a win."""
NARROW_ELO = 10
NEAR_LLR = 0.1


class Rate(NamedTuple):
    counted: float
    """The share of wrong verdicts among the runs of this hypothesis."""
    weighted: float
    """From the runs of both hypotheses, each weighted by how likely its pairs are under this one. It varies less."""
    error: float
    """The standard error of that."""


def chances_at(style, elo, model):
    """Of each of a pair's five scores."""
    low, high = -30.0, 30.0
    for _ in range(80):
        chances = _chances(style, tilt := (low + high) / 2)
        mean = chances @ LEADS
        deviation = math.sqrt(chances @ (LEADS - mean) ** 2)
        wanted = lead_at(elo) if model == "logistic" else elo / NORMALIZED_ELO * deviation
        low, high = (tilt, high) if mean < wanted else (low, tilt)
    return chances


def _chances(style, tilt):
    if STYLES[style] is None:
        weights = np.array([math.exp(-tilt), 0, 0, 0, math.exp(tilt)])
    else:
        draws, seat = STYLES[style]
        games = ([math.exp(-tilt) / edge, draws, math.exp(tilt) * edge] for edge in (seat**0.5, seat**-0.5))
        weights = np.convolve(*games)
    return weights / weights.sum()


def error_rates(sprt, style, runs, seed=0):
    """The rates of false `stronger` at `elo0` and of false `not_stronger` at `elo1`, and the mean pairs of a test."""
    rng = np.random.default_rng(seed)
    truths = np.array([chances_at(style, elo, sprt.model) for elo in (sprt.elo0, sprt.elo1)])
    verdicts, counts = zip(*(run_test(sprt, chances, rng) for chances in truths for _ in range(runs)), strict=True)
    logs = np.array(counts) @ np.log(np.maximum(truths, 1e-300)).T
    weights = np.exp(logs.T - np.logaddexp(*logs.T))
    rates = []
    for truth, wrong in enumerate(("stronger", "not_stronger")):
        is_wrong = np.array(verdicts) == wrong
        shares = (is_wrong * weights[truth]).reshape(2, runs)
        error = math.sqrt(shares.var(axis=1).sum() / runs)
        rates.append(Rate(is_wrong.reshape(2, runs)[truth].mean(), shares.sum() / runs, error))
    return *rates, np.sum(counts) / len(counts)


def run_test(sprt, chances, rng, *, may_skip=True):
    """The verdict, and the pentanomial at which it came. A narrow test is run only when it might stop."""
    skips, counts = may_skip and sprt.elo1 - sprt.elo0 <= NARROW_ELO, np.zeros(5, int)
    while True:
        path = counts + rng.multinomial(1, chances, 2048 if sprt.elo1 - sprt.elo0 <= NARROW_ELO else 32).cumsum(axis=0)
        for pentanomial in map(tuple, (path[_is_near_a_bound(path, sprt)] if skips else path).tolist()):
            if (verdict := _verdict(pentanomial, sprt)) != "undecided":
                return verdict, pentanomial
        counts = path[-1]


@lru_cache(maxsize=1 << 18)
def _verdict(pentanomial, sprt):
    return verdict_at(log_likelihood_ratio(pentanomial, sprt), pentanomial, sprt)


def _is_near_a_bound(path, sprt):
    """By the normal approximation of the LLR, which is close for narrow hypotheses."""
    pairs = path.sum(axis=1)
    mean = path @ LEADS / pairs
    deviation = np.sqrt(np.maximum(1e-12, path @ LEADS**2 / pairs - mean**2))
    zero, one = (
        lead_at(elo) if sprt.model == "logistic" else elo / NORMALIZED_ELO * deviation for elo in (sprt.elo0, sprt.elo1)
    )
    llr = pairs * (one - zero) * (2 * mean - zero - one) / (2 * deviation**2)
    lower, upper = bounds_of(sprt)
    return (llr < lower + NEAR_LLR) | (llr > upper - NEAR_LLR)


def false_verdicts_without_a_test(style, pairs, runs, seed=0):
    """The share of complete matches of equal players in which the first is called stronger."""
    counts = np.random.default_rng(seed).multinomial(pairs, chances_at(style, 0, "logistic"), runs)
    meetings = (Meeting(players=(0, 1), pentanomial=each) for each in counts.tolist())
    return sum(figures_of(each, None, is_complete=True).verdict == "stronger" for each in meetings) / runs
