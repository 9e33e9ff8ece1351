import pytest

from gamehall_clients.submitting.words import checks_in_words, rating_in_words
from gamehall_proto.arena.jobs import CheckResult


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        (["survives", "fails"], "it survives 1 of 2"),
        (["unknown"], "1 could not be checked"),
        (["survives", "unknown", "unknown"], "it survives 1 of 1, and 2 could not be checked"),
    ],
)
def test_check_that_was_not_run_is_not_counted_as_failed(outcomes, words):
    assert checks_in_words([CheckResult(game=1, outcome=outcome) for outcome in outcomes]) == words


def test_half_a_point_of_rating_goes_up():
    assert rating_in_words(1548.5, 84.5) == "1549 +/- 85"
