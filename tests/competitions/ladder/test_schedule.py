from collections import Counter
from random import Random

import pytest

from gamehall_competitions.ladder import Ladder
from gamehall_proto.arena.results import FILLER, UNPLACED, pack_result
from tests.support.ladders import Season, finish_work, sets_of


def settled(entrants, seats=2, games=20, games_per_mark=6):
    season = Season(0, seats, games, games_per_mark)
    season.enter(entrants)
    season.settle(20)
    return season


@pytest.mark.parametrize(
    ("seats", "entrants", "marks"), [(2, 1, 1), (2, 2, 0), (2, 7, 3), (4, 1, 2), (4, 2, 0), (3, 9, 4), (6, 8, 2)]
)
def test_every_version_gets_its_games_and_then_the_ladder_is_idle(seats, entrants, marks):
    season = Season(0, seats, games=12, games_per_mark=7)
    ladder = season.ladder
    season.enter(entrants)
    for _ in range(marks):
        season.add_mark(0)
    season.settle()
    season.submit(0, 0)
    assert ladder.games_to_play
    season.settle()
    assert ladder.is_settled
    for version in season.standing.values():
        assert ladder.games(version) >= 12
        assert all(sum(ladder.score(version, mark)) >= seats for mark in season.marks)

    season.close()
    closing = sets_of(season.settle())
    assert ladder.is_settled
    assert not season.take(1)
    assert 1 not in closing
    for version in season.standing.values():
        assert ladder.games(version) == closing[version] * seats >= 12 + 7 * marks
        assert all(sum(ladder.score(version, mark)) >= 7 for mark in season.marks)
        assert not ladder.is_provisional(version)
    for table in season.tables:
        assert len(table) == seats
        assert len(set(table) - {FILLER}) == seats - table.count(FILLER) == min(seats, entrants + marks)


def test_lone_entrant_without_a_mark_is_settled():
    season = settled(1)
    assert season.ladder.is_settled
    season.close()
    assert season.ladder.is_settled
    assert not season.take(1)


def test_program_that_never_starts_does_not_make_games_endless():
    ladder, rng = Ladder(3, 6, 6), Random(0)
    ladder.set_field({"ann": 1, "bob": 2}, [3])
    ladder.set_closed({"ann": 9, "bob": 9})
    for _ in range(4):
        table = finish_work(ladder).next_set(rng)
        for _ in table:
            ladder.add(pack_result(table, [3 if version == 2 else UNPLACED for version in table], 9))
            ladder.release(table)
    assert finish_work(ladder).is_settled


def test_sets_under_way_count_until_they_are_released():
    season = Season(0, games=6)
    season.enter(2)
    tables = season.take(99)
    assert len(tables) == 3
    assert not season.ladder.is_settled
    season.ladder.release(tables[0])
    season.ladder.release(tables[0][::-1])
    assert len(season.take(99)) == 1


def test_new_version_finds_its_neighbours_however_far_it_has_come_and_however_many_runners_ask():
    season = settled(30, games=60)
    order = sorted(season.standing, key=lambda entrant: season.elo[season.standing[entrant]])
    best = {season.standing[entrant] for entrant in order[-15:]}
    new = season.submit(order[0], 400)
    met = sets_of(tables := season.settle(at_once=99))
    assert met[new] == len(tables) == 30
    assert sum(met[version] for version in best) >= 20
    assert len(met) > 12


def test_runner_gets_only_what_it_can_run():
    season = Season(0, games=10)
    season.enter(4)
    mark = season.add_mark(0)
    assert not season.take(1, lambda version: version == 1)
    assert set(sets_of(season.settle(can_run=lambda version: version not in (4, mark)))) == {1, 2, 3}
    assert not season.ladder.is_settled
    season.settle()
    assert season.ladder.is_settled


def test_submitting_often_brings_no_extra_turn():
    season = settled(20)
    season.submit(1, 0)
    season.submit(2, 0)
    sets = Counter()
    for _ in range(20):
        season.submit(0, 0)
        season.play(tables := season.take(1))
        sets.update(entrant for entrant in range(3) if season.standing[entrant] in tables[0])
    assert sets[0] <= 10
    assert min(sets[1], sets[2]) >= 6


@pytest.mark.parametrize("elo", [-3000, 3000])
def test_no_opponent_is_used_far_more_than_the_others(elo):
    season = settled(20, games=40)
    season.submit(1, elo)
    season.add_mark(elo)
    season.settle(8)
    used = Counter()
    for _ in range(12):
        new = season.submit(0, elo)
        used += sets_of(season.settle(8))
        del used[new]
    assert max(used.values()) < 2.5 * used.total() / 20


def test_excluded_version_gets_no_games_and_its_opponents_make_theirs_up():
    season = settled(3)
    season.ladder.set_excluded([3])
    assert set(sets_of(season.settle())) == {1, 2}
    assert season.ladder.games(1) >= 20
