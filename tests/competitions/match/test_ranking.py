from itertools import combinations

import numpy as np
from pytest import approx

from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.ranking import ranking_of
from gamehall_proto.match.tally import Tally
from tests.support.meetings import meeting_of
from tests.support.sequential_tests import chances_at


def test_a_gauntlet_ranks_each_opponent_by_its_own_meeting():
    counts = [(9, 5, 4, 1, 1), (0, 0, 0, 0, 1_000_000), (1, 4, 9, 5, 2)]
    meetings = [meeting_of(*each, players=(0, other)) for other, each in enumerate(counts, 1)]
    elos = {rank.player: rank.elo for rank in ranking_of(Tally(meetings=meetings), 4)}
    assert list(elos) == [1, 0, 3, 2]
    assert sum(elos.values()) == approx(0, abs=1e-3)
    assert [elos[0] - elos[other] for other in (1, 2, 3)] == approx(
        [figures_of(m, None).elo for m in meetings], abs=0.01
    )


def test_the_errors_of_a_league_cover_the_truth_19_times_in_20():
    rng, truth = np.random.default_rng(1), [120, 30, -50, -100]
    chances = {(a, b): chances_at("lopsided", truth[a] - truth[b], "logistic") for a, b in combinations(range(4), 2)}
    covered = []
    for _ in range(300):
        meetings = [meeting_of(*rng.multinomial(50, each).tolist(), players=two) for two, each in chances.items()]
        ranking = ranking_of(Tally(meetings=meetings), 4)
        covered += [abs(rank.elo - truth[rank.player]) <= rank.elo_error for rank in ranking]
    assert np.mean(covered) == approx(0.95, abs=0.02)


def test_players_are_ranked_by_points_until_every_meeting_has_a_pair():
    tally = Tally(meetings=[meeting_of(0, 1, 0, 0, 0), meeting_of(0, 0, 0, 0, 0, players=(0, 2))])
    rows = [(rank.player, rank.games, rank.points, rank.elo) for rank in ranking_of(tally, 3)]
    assert rows == [(1, 2, 1.5, None), (0, 2, 0.5, None), (2, 0, 0, None)]


def test_repeats_do_not_narrow_an_error():
    once, often = (Tally(meetings=[meeting_of(0, 0, 0, pairs, 0, distinct=(0, 0, 0, 1, 0))]) for pairs in (1, 500))
    assert ranking_of(often, 2)[0].elo_error == ranking_of(once, 2)[0].elo_error > 200
