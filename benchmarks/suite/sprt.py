"""How often a match's verdict is wrong, over many simulated matches, and what one look at the test costs."""

import time
import timeit
from functools import partial
from itertools import product
from typing import Literal

import numpy as np

from benchmarks.rig import Rig
from gamehall_competitions.match.stopping import is_test_over
from gamehall_proto.match.tally import Meeting
from gamehall_proto.match.terms import Sprt
from tests.support.sequential_tests import STYLES, chances_at, error_rates, false_verdicts_without_a_test, run_test

MODELS: tuple[Literal["normalized", "logistic"], ...] = ("normalized", "logistic")
CASES = [
    (0, 5, 0.05, 0.05, 200),
    (0, 50, 0.05, 0.05, 300),
    (0, 100, 0.05, 0.05, 1000),
    (0, 200, 0.05, 0.05, 2000),
    (-50, 50, 0.01, 0.2, 500),
]
"""The hypotheses, alpha, beta, and the runs at each hypothesis in one round."""
UNSKIPPED_RUNS = 4


def run(rig: Rig) -> None:
    meeting = Meeting(players=(0, 1), pentanomial=(365, 16618, 36229, 16974, 390))
    for model in MODELS:
        look = partial(is_test_over, meeting, Sprt(elo0=0, elo1=2, model=model))
        print(f"one look, {model}: {timeit.timeit(look, timer=time.process_time, number=1000):.2f} ms")
    for pairs in 5, 10, 50, 1000:
        rates = [false_verdicts_without_a_test(style, pairs, 10_000 * rig.rounds) for style in STYLES]
        print(f"no test, equal players, {pairs} pairs, called stronger:", *(f"{rate:.1%}" for rate in rates))
    for model, (elo0, elo1, alpha, beta, runs) in product(MODELS, CASES):
        sprt = Sprt(elo0=elo0, elo1=elo1, alpha=alpha, beta=beta, model=model)
        print(f"{model} {elo0},{elo1}, alpha {alpha}, beta {beta}, {runs * rig.rounds} runs at each")
        for style in STYLES:
            *both, mean_pairs = error_rates(sprt, style, runs * rig.rounds)
            texts = (f"{rate.weighted:.2%} +/- {2 * rate.error:.2%} (counted {rate.counted:.1%})" for rate in both)
            print(f"  {style:<16}", *texts, f"{mean_pairs:,.0f} pairs", sep="  ", flush=True)
    _compare_skipping()


def _compare_skipping() -> None:
    agreements = []
    for model, style, seed in product(MODELS, STYLES, range(UNSKIPPED_RUNS)):
        sprt, chances = Sprt(elo0=0, elo1=5, model=model), chances_at(style, 5 * (seed % 2), model)
        quick, full = (run_test(sprt, chances, np.random.default_rng(seed), may_skip=skip) for skip in (True, False))
        agreements.append(quick == full)
    print(f"{sum(agreements)} of {len(agreements)} narrow tests end at the same pair if no look is skipped")
