from statistics import fmean

import pytest

from gamehall_competitions.ladder import Ladder
from tests.support.ladders import Season, finish_work, sets_of


def settled(entrants, seats=2, marks=1):
    season = Season(0, seats, games=12, games_per_mark=4)
    season.enter(entrants)
    for _ in range(marks):
        season.add_mark(0)
    season.settle(20)
    return season


def shown(ladder, versions):
    return [(ladder.rating(each), ladder.scores(each), ladder.is_provisional(each)) for each in versions]


def leads(season):
    ratings = [season.ladder.rating(each).rating for each in [*season.standing.values(), *season.marks]]
    return [round(rating - ratings[0], 1) for rating in ratings]


def test_luckiest_of_forty_versions_gains_nothing():
    season, tried, gains = Season(0, games=60), [], []
    season.enter(8, deviation=0)
    for _ in range(40):
        tried.append(season.submit(0, 0))
        season.settle(30)
    season.choose(0, luckiest := max(tried, key=season.ladder.rating))
    assert season.miss(luckiest) > 90
    for deadline in range(1000, 1012):  # Each has its closing games afresh.
        season.close(deadline)
        season.settle(60)
        gains.append(season.miss(luckiest))
    assert abs(fmean(gains)) < 25


@pytest.mark.parametrize("seats", [2, 4])
def test_nothing_before_the_deadline_changes_a_final_lead_error_or_score(seats):
    season = settled(8, seats)
    for _ in range(4):
        season.loses_to[season.submit(0, 500)] = {2, 3, 4}
        season.settle(10)
    season.choose(0, 1)
    before_deadline = len(season.results)
    season.close()
    season.settle(10)

    other = Season(0, seats, games=12, games_per_mark=4)
    other.enter(8)
    other.add_mark(0)
    other.ladder.add(season.results[before_deadline:])
    other.close()
    assert leads(other) == leads(season)
    for version in range(1, 10):
        assert other.ladder.rating(version)[1:] == season.ladder.rating(version)[1:]
        assert other.ladder.scores(version) == season.ladder.scores(version)


def test_seasons_ratings_are_shown_as_provisional_until_the_closing_games_take_over():
    season = Season(0, games=40)
    ladder = season.ladder
    for elo in (0, 600):
        versions = [season.submit(entrant, elo + 20 * entrant) for entrant in range(10)]
        season.settle(20)
    before = [ladder.rating(each) for each in versions]
    season.close()
    assert [ladder.rating(each) for each in versions] == before
    assert all(map(ladder.is_provisional, versions))
    while tables := season.take(5):
        season.play(tables)
        now = [finish_work(ladder).rating(each) for each in versions]
        assert abs(fmean(new.rating - old.rating for new, old in zip(now, before, strict=True))) < 60
        assert all(abs(new.rating - old.rating) < new.error + old.error for new, old in zip(now, before, strict=True))
    assert not any(map(ladder.is_provisional, versions))


@pytest.mark.parametrize("seats", [2, 4])
def test_extension_holds_nobody_up_and_ends_with_closing_games(seats):
    season = settled(5, seats)
    ladder, others = season.ladder, range(2, 6)
    season.close(entrants=range(1, 5))
    assert 1 not in sets_of(season.settle())
    before = [ladder.scores(each) for each in others]
    late = season.submit(0, 0)
    assert all(late in table and not ladder.deadline_of(table) for table in season.settle())
    assert ladder.is_settled
    assert not any(map(ladder.is_provisional, season.standing.values()))
    assert [ladder.scores(each) for each in others] == before

    season.close(2000, entrants=[0])
    assert [each for each in season.standing.values() if ladder.is_provisional(each)] == [late]
    closing = sets_of(season.settle())
    assert ladder.games(late) == closing[late] * seats == 16

    restarted = Ladder(seats, 12, 4)
    restarted.set_field(season.standing, season.marks)
    restarted.set_closed(season.deadlines)
    restarted.add(season.results)
    assert finish_work(restarted).is_settled
    assert shown(restarted, range(1, 8)) == shown(ladder, range(1, 8))


def test_entrant_whose_only_rival_has_an_extension_waits_for_it():
    season = settled(2, marks=0)
    season.close(entrants=[0])
    assert season.ladder.is_settled
    season.close(2000, entrants=[1])
    assert len(season.settle()) == 6


@pytest.mark.parametrize("entrants", [[0], range(4)])
def test_closing_games_lapse_for_those_who_get_a_later_deadline(entrants):
    season = settled(4)
    season.close()
    season.settle()
    season.ladder.set_closed({key: 1000 for key in season.standing if key not in entrants})
    season.settle()
    assert season.ladder.games(1) >= 28
    season.close(2000, entrants)
    assert season.ladder.is_provisional(1)
    closing = sets_of(season.settle())
    assert season.ladder.games(1) == 2 * closing[1] >= 16


def test_version_that_stands_again_after_a_disqualification_gets_closing_games():
    season = settled(4)
    cheat = season.submit(0, 900)
    season.close()
    season.settle()
    season.ladder.set_excluded([cheat])
    season.choose(0, 1)
    assert finish_work(season.ladder).rating(1)
    assert season.ladder.is_provisional(1)
    closing = sets_of(season.settle())
    assert season.ladder.games(1) == 2 * closing[1] >= 16
    assert all(season.ladder.games(each) >= 16 and cheat not in season.ladder.scores(each) for each in (2, 3, 4))
