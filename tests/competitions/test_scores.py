import sys

import pytest

from gamehall_competitions.standings import standings
from tests.competitions.scripted import play_round, started


@pytest.mark.parametrize(
    ("scores", "mean"),
    [
        ([0.1, 0.2, -0.3], 0),
        ([20_000, -19_999, 0], 0.333333333333),
        ([1e-20, 2e-20, 3e-20], 2e-20),
        ([sys.float_info.max] * 3, 1.79769313486e308),
    ],
)
def test_a_mean_score_shows_no_error_of_rounding(scores, mean):
    league = started("ABC", seats=3)
    play_round(league)
    for bout, score in zip(league.current[0].bouts, scores, strict=True):
        bout.scores = (score,) * 3
    assert [row.mean_score for row in standings(league)] == [mean] * 3
