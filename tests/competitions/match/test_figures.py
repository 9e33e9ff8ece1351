import json
import random
import subprocess
import sys

import pytest
from pytest import approx

from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.stopping import MAX_REPEATS, is_test_over
from gamehall_proto.match.terms import Sprt
from tests.support.meetings import meeting_of

WIDE = Sprt(elo0=0, elo1=200)


@pytest.mark.parametrize(
    ("pentanomial", "sprt", "llr", "verdict"),
    [
        ((365, 16618, 36229, 16974, 390), Sprt(elo0=0, elo1=2), 2.25, "undecided"),
        ((127, 4883, 10712, 5150, 104), Sprt(elo0=-1.75, elo1=0.25), 3.01, "stronger"),
        ((0, 0, 0, 0, 5550), Sprt(elo0=0, elo1=5), 111.82, "stronger"),
        ((223, 9863, 21279, 10037, 246), Sprt(elo0=0.5, elo1=2.5, model="logistic"), -3.07, "not_stronger"),
    ],
)
def test_the_llr_is_what_fastchess_publishes(pentanomial, sprt, llr, verdict):
    meeting = meeting_of(*pentanomial)
    figures = figures_of(meeting, sprt)
    assert (figures.llr, figures.verdict) == (approx(llr, rel=0.002), verdict)
    assert figures.llr_bounds == approx((-2.944, 2.944), abs=0.001)
    assert is_test_over(meeting, sprt) == (verdict != "undecided")


def test_the_elo_is_what_fastchess_publishes():
    figures = figures_of(meeting_of(332, 433, 498, 333, 334), None)
    found = figures.elo, figures.elo_error, figures.normalized_elo, 100 * figures.los
    assert found == approx((-8.64, 10.33, -9.17, 5.05), abs=0.005)
    assert figures.llr is figures.llr_bounds is None


def test_any_counts_and_hypotheses_give_finite_figures_that_turn_with_the_players():
    rng = random.Random(1)
    for _ in range(1000):
        counts = [rng.choice([0, 0, 1, rng.randrange(6), int(10 ** rng.uniform(0, 6.7))]) for _ in range(5)]
        elo0, elo1 = sorted(rng.sample([-1000, 0, 5e-324, 1e-9, 1000, rng.uniform(-9, 9), rng.uniform(-999, 999)], 2))
        terms = {"model": rng.choice(["normalized", "logistic"]), "alpha": rng.choice([5e-324, 0.05, 0.499])}
        figures = figures_of(meeting_of(*counts), Sprt(elo0=elo0, elo1=elo1, **terms))
        json.dumps(figures.model_dump(), allow_nan=False)
        turned = figures_of(meeting_of(*counts[::-1]), Sprt(elo0=-elo1, elo1=-elo0, **terms))
        assert turned.llr == approx(-figures.llr, rel=1e-6, abs=1e-4), (counts, elo0, elo1)


def test_no_games_give_no_figures():
    figures = figures_of(meeting_of(0, 0, 0, 0, 0), WIDE, is_complete=True)
    assert (figures.elo, figures.los, figures.llr, figures.verdict) == (None, None, 0, "undecided")


def test_a_clean_sweep_is_rated_as_if_one_game_had_been_drawn():
    sweep, near = (figures_of(meeting_of(0, 0, 0, *top), None) for top in ((0, 3), (1, 2)))
    assert (sweep.elo, sweep.elo_error, sweep.los) == (approx(near.elo), None, 15 / 16)


@pytest.mark.parametrize(
    ("pentanomial", "verdict"),
    [
        ((5, 10, 30, 30, 25), "stronger"),
        ((25, 30, 30, 10, 5), "not_stronger"),
        ((18, 20, 20, 20, 22), "undecided"),
        ((0, 0, 100, 0, 0), "undecided"),
        ((0, 0, 0, 0, 3), "undecided"),
        ((0, 0, 0, 0, 4), "stronger"),
    ],
)
def test_a_match_without_a_test_has_a_verdict_only_at_its_end(pentanomial, verdict):
    meeting = meeting_of(*pentanomial)
    assert figures_of(meeting, None, is_complete=True).verdict == verdict
    assert figures_of(meeting, None).verdict == "undecided"
    assert not is_test_over(meeting, None)


@pytest.mark.parametrize("sprt", [None, WIDE, Sprt(elo0=-1000, elo1=-900, model="logistic")])
def test_pairs_that_are_all_the_same_count_as_one_and_give_no_verdict(sprt):
    figures = figures_of(meeting_of(0, 0, 0, 1000, 0, distinct=(0, 0, 0, 1, 0)), sprt, is_complete=True)
    one = figures_of(meeting_of(0, 0, 0, 1, 0), sprt)
    assert figures == one.model_copy(update={"verdict": "undecided"})


@pytest.mark.parametrize("sprt", [None, WIDE])
def test_a_short_book_played_over_and_over_gives_no_verdict_that_one_pass_does_not(sprt):
    once, often = (0, 2, 4, 3, 1), (0, 40, 80, 60, 20)
    assert figures_of(meeting_of(*often), sprt, is_complete=True).verdict != "undecided"
    figures = figures_of(meeting_of(*often, distinct=once), sprt, is_complete=True)
    assert figures == figures_of(meeting_of(*once), sprt, is_complete=True)
    assert figures.verdict == "undecided"


def test_only_a_sequential_test_gives_up_on_pairs_that_are_all_the_same():
    before, last = (meeting_of(0, 0, 0, 0, pairs, distinct=(0, 0, 0, 0, 1)) for pairs in (MAX_REPEATS, MAX_REPEATS + 1))
    assert [is_test_over(before, WIDE), is_test_over(last, WIDE), is_test_over(last, None)] == [False, True, False]


def test_the_statistics_and_their_display_load_neither_numpy_nor_rich():
    code = "import sys, gamehall_clients.match.live, gamehall_clients.match.summary; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "rich"} & set(loaded)
