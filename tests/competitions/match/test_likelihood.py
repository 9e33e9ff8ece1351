import numpy as np
import pytest

from gamehall_competitions.match.elo import LEADS, NORMALIZED_ELO
from gamehall_competitions.match.likelihood import log_likelihood_ratio
from gamehall_proto.match.terms import Sprt


def best_by_search(pentanomial, elo):
    """The greatest log-likelihood at a normalized Elo, by trying every deviation, with Newton's method for each."""
    deviations = np.linspace(0.001, 0.499, 500)
    near = deviations[log_likelihoods(pentanomial, elo, deviations).argmax()]
    return log_likelihoods(pentanomial, elo, near + np.linspace(-0.001, 0.001, 200)).max()


def log_likelihoods(pentanomial, elo, deviations):
    counts, leads = np.maximum(pentanomial, 0.001), np.array(LEADS)
    deviation = deviations[:, None]
    offsets = leads - elo / NORMALIZED_ELO * deviation
    moments = np.stack([offsets, offsets**2 - deviation**2], axis=2)
    tilts = np.zeros((len(deviation), 2, 1))
    for _ in range(60):
        terms = moments / (1 + moments @ tilts)
        weighted = (terms * counts[:, None]).transpose(0, 2, 1)
        step = np.linalg.solve(weighted @ terms + 1e-12 * np.eye(2), weighted.sum(axis=2, keepdims=True))
        tilts += step / np.maximum(1, -2 * (terms @ step).min(axis=1, keepdims=True))
    return -np.log1p(moments @ tilts)[..., 0] @ counts


@pytest.mark.parametrize(
    ("pentanomial", "elo0", "elo1"),
    [
        ((3, 5, 9, 4, 2), -300, 400),
        ((0, 1, 20, 1, 0), 50, 250),
        ((1, 0, 2, 30, 4), 100, 1000),
        ((9, 2, 1, 0, 1), 0, 600),
    ],
)
def test_the_llr_of_wide_hypotheses_is_what_a_plain_search_finds(pentanomial, elo0, elo1):
    expected = best_by_search(pentanomial, elo1) - best_by_search(pentanomial, elo0)
    assert log_likelihood_ratio(pentanomial, Sprt(elo0=elo0, elo1=elo1)) == pytest.approx(expected, abs=0.001)
