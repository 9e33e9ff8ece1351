from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from gamehall_competitions.ladder import Ladder, Score
from gamehall_proto.arena.results import FILLER, UNPLACED, pack_result
from tests.support.ladders import ELO, finish_work


def ladder_of(games, seats=2, due=10):
    ladder = Ladder(seats, due, 2)
    ladder.add(b"".join(pack_result(*game) for game in games))
    return finish_work(ladder)


def beats(winner, loser, times=1):
    return [((winner, loser), (1, 2))] * times


def random_games(seats, versions, count):
    """With ties, fillers and programs that did not start."""
    rng, games = Random(seats), []
    for _ in range(count):
        table = [version if rng.random() < 0.9 else FILLER for version in rng.sample(versions, seats)]
        places = [rng.randint(1, 2 + version % 5) for version in table]
        games.append((table, places if rng.random() < 0.9 else [rng.choice([UNPLACED, seats]) for _ in table]))
    return games


def solve(games, versions):
    comparisons = []
    for table, places in games:
        seats = [(versions.index(version), place) for version, place in zip(table, places, strict=True) if version]
        for (one, place), (other, others_place) in combinations(seats, 2):
            if place != UNPLACED or others_place != UNPLACED:
                points = 0.5 if place == others_place else place < others_place
                comparisons.append((one, other, points, 3 / (len(seats) + 1)))
    ones, others, points, weights = map(np.array, zip(*comparisons, strict=True))

    def loss(strengths):
        leads = strengths[ones] - strengths[others]
        return weights @ (np.logaddexp(0, leads) - points * leads) + ((strengths * ELO / 400) ** 2).sum() / 2

    return minimize(loss, np.zeros(len(versions)), method="BFGS").x * ELO


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_fit_agrees_with_an_independent_solver(seats):
    versions = [*range(1, 36), 4_000_000_000]
    ladder = ladder_of(games := random_games(seats, versions, 300), seats)
    offsets = [ladder.rating(version).rating for version in versions] - solve(games, versions)
    assert np.ptp(offsets) < 0.12


@pytest.mark.parametrize("is_closed", [False, True])
def test_restart_shows_the_same_whatever_the_order_of_games_and_calls(is_closed):
    versions, live = range(1, 80), Ladder(4, 10, 2)
    games, standing = random_games(4, versions, 200), {version: version for version in versions[::2]}
    games = [(*game, 9) for game in games + random_games(4, [2, *standing], 200)]
    deadlines = dict.fromkeys(standing, 9) if is_closed else {}
    for number, game in enumerate(games):
        live.add(pack_result(*game))
        if number % 5 == 0:
            live.work()
        if number == 150:
            live.set_closed(deadlines)
            live.set_field(standing, [2])
            live.set_excluded([7])
    restarted = Ladder(4, 10, 2)
    restarted.set_excluded([7])
    restarted.set_field(standing, [2])
    restarted.set_closed(deadlines)
    restarted.add(b"".join(pack_result(*game) for game in reversed(games)))

    def shown(ladder):
        return finish_work(ladder).games_to_play, [(ladder.rating(each), ladder.scores(each)) for each in versions]

    assert shown(live) == shown(restarted)


def test_perfect_scores_and_separate_groups_stay_finite():
    ladder = ladder_of(beats(1, 2, 50_000) + beats(2, 3, 1000) + beats(4, 5))
    first, second, third, fourth, fifth = (ladder.rating(version).rating for version in range(1, 6))
    assert 4500 > first > second > third > -1500
    assert fourth > fifth
    ladder.add(pack_result((3, 1), (1, 2)) * 50_000)
    assert finish_work(ladder).rating(3).rating > ladder.rating(2).rating


def test_draws_are_half_and_the_error_is_that_of_so_many_games():
    ladder = ladder_of([((1, 2), (1, 1))] * 100)
    assert ladder.rating(1) == (1500, pytest.approx(68, abs=1), 100)
    assert ladder.scores(1) == {2: Score(0, 100, 0)}


def test_unplayed_game_counts_only_against_the_program_that_did_not_start():
    ladder = ladder_of([((1, 2, 3, FILLER), (UNPLACED, UNPLACED, 4, UNPLACED))], seats=4)
    assert ladder.scores(1) == {3: Score(1, 0, 0)}
    assert ladder.score(3, 2) == Score(0, 0, 1)
    assert ladder.score(1, 2) == ladder.score(1, 99) == Score(0, 0, 0)
    assert ladder.rating(FILLER) is ladder.rating(99) is None


def test_excluded_version_takes_its_games_out_whole_until_it_is_back():
    games = random_games(4, range(1, 9), 60)
    ladder, without = ladder_of(games, 4), ladder_of([game for game in games if 3 not in game[0]], 4)
    before = ladder.rating(1)
    ladder.set_excluded([3])
    assert finish_work(ladder).rated_games == without.rated_games
    assert [ladder.rating(version) for version in range(1, 9)] == [without.rating(version) for version in range(1, 9)]
    ladder.set_excluded([])
    assert finish_work(ladder).rating(1) == before


def test_repeating_the_same_games_does_not_make_a_rating_certain():
    others = [((one, other), (1, 1)) for one, other in combinations(range(2, 8), 2)] * 100
    mixed = [game for other in range(2, 8) for game in beats(1, other, 50) + beats(other, 1, 50)]
    repeated = [game for other in (2, 4, 6) for game in beats(1, other, 100) + beats(other + 1, 1, 100)]
    assert ladder_of(others + mixed).rating(1).error < 30
    assert ladder_of(others + repeated).rating(1).error > 200


def test_large_ladder_loads_in_slices_and_shows_a_game_after_one():
    ladder = Ladder(2, 10, 2)
    ladder.add(b"".join(pack_result(*game) for game in random_games(2, range(1, 2000), 20_000)))
    assert ladder.is_loading
    before = finish_work(ladder).rating(1)
    ladder.add(pack_result((1, 2), (1, 2)))
    ladder.work()
    at_once = ladder.rating(1)
    assert not ladder.is_loading
    assert not ladder.is_current
    assert at_once.rating > before.rating
    assert at_once == pytest.approx(finish_work(ladder).rating(1), abs=2)


def test_verdict_waits_for_the_new_versions_games():
    games = beats(1, 2, 50) + beats(2, 1, 50) + beats(3, 2, 80) + beats(2, 3, 19)
    assert ladder_of(games, due=100).compare(3, 1).verdict == "too_early"
    ladder = ladder_of(games + beats(2, 3), due=100)
    assert [ladder.compare(*pair).verdict for pair in [(3, 1), (1, 3), (1, 2), (4, 1)]] == [
        "stronger",
        "weaker",
        "no_difference",
        "too_early",
    ]


def test_mended_crash_is_stronger_although_a_perfect_score_has_a_wide_error():
    ladder = ladder_of(beats(2, 1, 44) + beats(2, 3, 22) + beats(3, 2, 22), due=44)
    verdict, difference, error = ladder.compare(3, 1)
    assert (verdict, ladder.compare(1, 3).verdict) == ("stronger", "weaker")
    assert difference > error
    assert ladder_of(beats(2, 1, 2) + beats(2, 3, 22) + beats(3, 2, 22)).compare(3, 1).verdict == "no_difference"


def test_part_of_a_result_is_refused():
    with pytest.raises(ValueError, match="not a whole number of results"):
        Ladder(4, 10, 2).add(pack_result((1, 2), (1, 2)))


def test_final_ratings_are_the_same_to_the_last_digit_however_the_games_came():
    games = [pack_result(*game, 9) for game in random_games(2, range(1, 13), 200)]
    one_by_one, at_once = ladders = Ladder(2, 10, 2), Ladder(2, 10, 2)
    for ladder in ladders:
        ladder.set_field({version: version for version in range(1, 13)}, [])
        ladder.set_closed(dict.fromkeys(range(1, 13), 9))
    for start in range(0, len(games), 20):
        one_by_one.add(b"".join(games[start : start + 20]))
        finish_work(one_by_one)
    at_once.add(b"".join(games))
    assert finish_work(at_once)._final.ratings.strengths.tolist() == one_by_one._final.ratings.strengths.tolist()
