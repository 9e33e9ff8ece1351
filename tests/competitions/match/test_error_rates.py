"""The quick version of the benchmark `sprt`."""

import pytest

from gamehall_proto.match.terms import Sprt
from tests.support.sequential_tests import error_rates, false_verdicts_without_a_test


@pytest.mark.parametrize("model", ["normalized", "logistic"])
@pytest.mark.parametrize("style", ["drawless", "drawish"])
@pytest.mark.parametrize(("elo1", "runs"), [(5, 15), (50, 20), (200, 300)])
def test_both_error_rates_are_within_what_was_asked(model, style, elo1, runs):
    *rates, _ = error_rates(Sprt(elo0=0, elo1=elo1, model=model), style, runs)
    assert all(rate.weighted <= 0.05 + 2 * rate.error < 0.07 for rate in rates), rates


def test_a_short_test_on_lopsided_openings_keeps_its_beta():
    """With Wald's bounds alone it is 5.6%."""
    _, beta, _ = error_rates(Sprt(elo0=0, elo1=100, model="logistic"), "lopsided", 1000)
    assert beta.weighted + 2 * beta.error <= 0.05


def test_alpha_and_beta_each_hold_their_own_error():
    alpha, beta, _ = error_rates(Sprt(elo0=0, elo1=100, alpha=0.01, beta=0.2, model="logistic"), "drawless", 100)
    assert alpha.weighted <= 0.01 < 0.1 < beta.weighted <= 0.2


@pytest.mark.parametrize("pairs", [3, 10, 500])
def test_an_equal_player_is_seldom_called_stronger_without_a_test(pairs):
    assert false_verdicts_without_a_test("drawless", pairs, 2000) <= 0.035
