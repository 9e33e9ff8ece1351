import math
from fractions import Fraction

import numpy as np
import pytest

from gamehall_games import Options, Outcome
from gamehall_games.contract import GameFault, check_state, encode_checked
from gamehall_games.tictactoe import TicTacToe

BAD_SCORES = [
    ([1, math.nan], "finite number, and that of seat 1 is nan"),
    ([-math.inf, 1], "finite number, and that of seat 0 is -inf"),
    ([1, 10**5000], "that of seat 1 is too large"),
    ([1, "2"], "an int or a float, and seat 1 has '2'"),
    (["1", "2"], "an int or a float, and seat 0 has '1'"),
    ([1, None], "seat 1 has None"),
    ([True, False], "seat 0 has True"),
    ({0: 5, 1: 3}, "must list a number for each"),
    ({5, 3}, "must list a number for each"),
    (7, "must list a number for each"),
]


def check(outcome):
    game = TicTacToe(2, Options(), 0)
    game.outcome = outcome
    check_state(game, ())


@pytest.mark.parametrize(("scores", "cause"), BAD_SCORES, ids=range(len(BAD_SCORES)))
def test_bad_scores_are_refused_with_their_cause_however_the_outcome_is_made(scores, cause):
    with pytest.raises(ValueError, match=cause):
        Outcome.by_score(scores, "points")
    with pytest.raises(GameFault, match=cause):
        check(Outcome((), "points", scores))


@pytest.mark.parametrize("scores", [[], [1], [1, 2, 3]])
def test_there_is_one_score_for_each_seat(scores):
    with pytest.raises(GameFault, match="a number for each of the 2 seats"):
        check(Outcome.by_score(scores, "points"))


@pytest.mark.parametrize(
    ("scores", "encoded"),
    [
        (np.array([1, 2]), b"[1,2]"),
        (np.array([1, 2.5], np.float32), b"[1.0,2.5]"),
        ([Fraction(1, 2), 2], b"[0.5,2]"),
        ({0: 1, 1: 2}.values(), b"[1,2]"),
    ],
)
def test_by_score_makes_plain_numbers_of_other_kinds(scores, encoded):
    check(outcome := Outcome.by_score(scores, "points"))
    assert (outcome.winners, encode_checked("scores", outcome.scores)) == ((1,), encoded)


def test_a_number_that_is_not_json_is_named_by_its_type():
    with pytest.raises(GameFault, match=r"seat 0 has the type int64: Outcome\.by_score converts it"):
        check(Outcome((1,), "points", (np.int64(1), 2)))


def test_scores_that_are_the_same_float_are_level():
    check(outcome := Outcome.by_score([2**53, 2**53 + 1], "points"))
    assert outcome.winners == ()


@pytest.mark.parametrize("winners", [(), (0,), (0, 1)])
def test_the_winners_must_agree_with_the_scores(winners):
    with pytest.raises(GameFault, match=r"the seats with the best score, \[1\]"):
        check(Outcome(winners, "points", (1, 2)))
