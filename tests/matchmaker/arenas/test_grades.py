"""Grades are fair to each seat, and once they are final nothing but the organiser changes them."""

from collections import Counter

import pytest

from tests.matchmaker.arenas.test_work import sets_of
from tests.support.arenas import SimulatedArena
from tests.support.fake_runner import FakeRunner

MARK = "tictactoe-random"


def restart(arena):
    arena.restart()


def disqualify_by_mistake(arena):
    arena.organise("arena.disqualify", name="ann", version=1)
    arena.restart()
    assert arena.settle().games == 0
    arena.organise("arena.disqualify", name="ann", version=1, disqualified=False)


def withdraw_by_mistake(arena):
    arena.organise("arena.withdraw", name="ann")
    arena.settle()
    arena.organise("arena.admit", roster=["ann"])


def lose_the_toolchain_for_a_while(arena):
    arena.runner.stop()
    FakeRunner(arena.world, lacks=["first"])
    arena.organise("arena.pause", paused=False)
    arena.until(lambda: "No connected runner can run" in arena.report().waiting_for)
    FakeRunner(arena.world)


@pytest.mark.parametrize("upset", [restart, disqualify_by_mistake, withdraw_by_mistake, lose_the_toolchain_for_a_while])
def test_a_set_that_was_left_half_played_is_finished_with_its_seed(upset):
    arena = SimulatedArena(roster=["ann"], house_marks=[MARK], slots=1)
    arena.runner.think_s = 0.2
    arena.hand_in("ann", "first")
    arena.until(lambda: arena.world.matchmaker.node.directory.games)
    arena.organise("arena.pause")
    arena.until(lambda: arena.games("ladder"))
    assert len(arena.games("ladder")) == 1
    upset(arena)
    arena.organise("arena.close")
    arena.organise("arena.pause", paused=False)
    arena.settle()
    assert Counter(game.seats[0].name for game in arena.games("ladder")) == {"ann": 5, MARK: 5}
    assert sets_of(arena, "ladder") == [[["ann", MARK], [MARK, "ann"]]] * 5
    assert arena.grades().grades[0].row.games == 8, "a set that began before the deadline is no closing one"


def test_grades_rest_on_games_after_each_entrants_own_deadline():
    arena = SimulatedArena(roster=["ann", "bob", "cy"], house_marks=[MARK], games=2, games_per_mark=2)

    def check_closing_games(*names, since):
        arena.settle()
        games = [{seat.name for seat in game.seats} for game in arena.games("ladder")[since:]]
        assert set().union(*games) >= {*names, MARK}
        for grade in arena.grades().grades:
            if (name := grade.row.name) in names:
                score = grade.marks[0]
                assert grade.row.games == sum(name in game for game in games) >= 4
                assert score.wins + score.draws + score.losses == games.count({name, MARK}) == 2

    for name in ("ann", "bob", "cy"):
        arena.hand_in(name, "random")
    season = arena.settle().games
    arena.organise("arena.extend", name="cy", until=arena.in_hours(168))
    arena.organise("arena.close")
    check_closing_games("ann", "bob", since=season)
    arena.hand_in("cy", "first")
    played = arena.settle().games
    arena.skip(169)
    check_closing_games("cy", since=played)

    played = arena.report().games
    arena.organise("arena.change", deadline=arena.in_hours(1))
    assert arena.settle().games == played
    arena.skip(2)
    arena.restart()
    check_closing_games("ann", "bob", "cy", since=played)


def test_final_grades_outlast_a_removed_player_a_lost_house_and_a_restart():
    arena = SimulatedArena(roster=["ann", "bob", "cy"], house_marks=[MARK], games=5, games_per_mark=3)
    for name, text in [("ann", "first"), ("bob", "last"), ("cy", "random"), ("ann", "random")]:
        arena.hand_in(name, text)
    arena.organise("arena.close")
    arena.settle()
    grades = arena.grades()
    arena.ask("ann", "arena.challenge", opponent="bob")
    arena.until(lambda: arena.games("challenge"))
    for player in arena.world.house:
        player.retire()
    arena.restart()
    arena.world.organise("players.remove", name="bob")
    arena.restart()
    arena.world.run(2)
    assert arena.grades() == grades
