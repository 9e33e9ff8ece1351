"""One seed of each simulation. The benchmark `ladder` gives the figures for many."""

import pytest

from tests.support.ladders import Season


@pytest.mark.parametrize("seats", [2, 4])
def test_forty_programs_are_ranked_and_new_versions_are_rated_near_the_truth(seats):
    season = Season(0, seats)
    season.enter(40)
    season.settle(20)
    assert season.rank_correlation() >= 0.95
    misses, covered = [], []
    for entrant in range(40):
        version = season.submit(entrant, season.rng.gauss(0, 200))
        season.settle(10)
        assert season.ladder.games(version) == 100
        misses.append(abs(season.miss(version)))
        covered.append(season.is_covered(version))
    assert sum(miss <= 75 for miss in misses) >= 36
    assert sum(covered) >= 36


@pytest.mark.parametrize("deterministic", [False, True])
def test_unchanged_program_is_seldom_called_different(deterministic):
    season = Season(0, games=40, deterministic=deterministic)
    verdicts = []
    for entrant, old in enumerate(season.enter(20)):
        season.settle(10)
        new = season.submit_unchanged(entrant)
        season.settle(10)
        verdicts.append(season.ladder.compare(new, old).verdict)
    assert verdicts.count("no_difference") >= 18
