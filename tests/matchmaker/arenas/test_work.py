"""Which work the runners get, and what happens when it is not done."""

from collections import Counter
from itertools import groupby

import pytest

from gamehall_games.catalog import load_game
from gamehall_proto.arena.spec import MAX_CHALLENGE_GAMES_PER_DAY
from gamehall_proto.journal_pb2 import Opening
from tests.support.arenas import SimulatedArena, arena_hall, refused
from tests.support.fake_runner import PROGRAMS, FakeRunner, seat_house
from tests.support.table_games import picks  # noqa: F401


def opening_of(arena, game):
    return Opening.FromString(arena.world.database.results[game].entries[0])


def sets_of(arena, purpose):
    """The line-ups that were played with each seed."""
    games = sorted(
        (opening_of(arena, game.game).seed, [seat.name for seat in game.seats]) for game in arena.games(purpose)
    )
    return [[names for _, names in same] for _, same in groupby(games, key=lambda game: game[0])]


def with_two_versions(**more):
    arena = SimulatedArena(**more)
    arena.hand_in("ann", "first")
    arena.hand_in("bob", "last")
    return arena


def test_a_set_keeps_its_seed_when_its_runner_is_killed():
    arena = with_two_versions(games=10)
    arena.until(lambda: arena.games("ladder") and arena.world.matchmaker.node.directory.games)
    arena.runner.kill()
    FakeRunner(arena.world)
    assert arena.settle().games == 10
    assert sets_of(arena, "ladder") == [[["ann", "bob"], ["bob", "ann"]]] * 5
    assert not arena.own("ann").checks + arena.own("bob").checks


@pytest.mark.usefixtures("picks")
def test_at_a_table_the_seats_rotate_and_house_players_fill_the_empty_ones():
    arena = with_two_versions(game="picks", seats=4)
    arena.ask("ann", "arena.challenge", opponent="bob", games=1)
    assert [row.name for row in arena.settle().ladder] == ["bob", "ann"]
    arena.until(lambda: not arena.own("ann").challenge_games_waiting)
    for line_ups in sets_of(arena, "ladder") + sets_of(arena, "challenge"):
        assert sorted(names.index("ann") for names in line_ups) == [0, 1, 2, 3]
        assert all(names.count("picks-random") == 2 for names in line_ups)


def test_challenges_and_the_ladder_take_turns_and_only_the_ladder_is_rated():
    arena = with_two_versions(games=20)
    for _ in range(2):
        assert arena.ask("ann", "arena.challenge", opponent="bob", games=9, nonce="c" * 32) == {"games": 10}
    arena.until(lambda: not arena.own("ann").challenge_games_waiting)
    purposes = [game.purpose for game in arena.games()]
    assert 7 <= purposes[purposes.index("challenge") :].count("ladder") <= 14
    assert arena.settle().games == 20
    assert sets_of(arena, "challenge") == [[["ann", "bob"], ["bob", "ann"]]] * 5


def test_the_allowance_of_challenges_and_their_games_survive_a_restart():
    arena = with_two_versions(roster=["ann", "bob", "cy"], slots=8)
    for opponent, code, words in [("ann", "bad_request", "itself"), ("cy", "conflict", "cy has no version")]:
        with refused(code, words):
            arena.ask("ann", "arena.challenge", opponent=opponent)
    for _ in range(5):
        arena.ask("ann", "arena.challenge", opponent="bob", games=12)
    arena.restart()
    arena.until(lambda: not arena.own("ann").challenge_games_waiting)
    assert len(arena.games("challenge")) == MAX_CHALLENGE_GAMES_PER_DAY
    arena.skip(20)
    with refused("conflict", "ann has 0 left of the 60 challenge games for 24 hours; try again in 4 hours"):
        arena.ask("ann", "arena.challenge", opponent="bob")
    arena.skip(4)
    assert arena.own("ann").challenge_games_left == MAX_CHALLENGE_GAMES_PER_DAY


def test_entrants_and_arenas_take_turns_to_build_and_each_builds_in_order():
    first = SimulatedArena(slots=0)
    second = SimulatedArena(first.world, slots=0)
    for arena, name, text in [(first, "ann", "1"), (first, "ann", "2"), (first, "bob", "3"), (second, "ann", "4")]:
        arena.submit(name, f"broken {text}")
    runner = FakeRunner(first.world, slots=4)
    first.until(lambda: runner.jobs)
    assert [(job.arena, job.program.version) for job in runner.jobs] == [(1, 1), (2, 1), (1, 3)]


def test_after_an_endless_build_its_entrant_lets_the_ladder_have_the_only_slot():
    arena = with_two_versions(roster=["ann", "bob", "cy"], slots=1, games=20)
    arena.runner.build_s = 11
    arena.submit("cy", "broken 1")
    arena.submit("cy", "broken 2")
    arena.until(lambda: arena.version("cy", 2).status == "building")
    assert arena.report().games == 20


def test_after_the_deadline_each_version_is_topped_up_against_each_mark():
    arena = with_two_versions(reference_marks=["model"], house_marks=["tictactoe-random"], slots=4)
    arena.hand_in("model", "random")
    arena.organise("arena.change", deadline=arena.in_hours(1))
    arena.settle()
    matchmaker = arena.world.matchmaker.node
    arena.until(matchmaker.is_idle)
    arena.skip(1)
    arena.until(lambda: not matchmaker.is_idle())
    assert arena.settle().is_closed
    for grade in arena.grades().grades:
        assert {each.opponent: each.wins + each.draws + each.losses for each in grade.marks} == {
            "tictactoe-random": 4,
            "model": 4,
        }


def test_an_idle_matchmaker_wakes_at_the_deadline():
    arena = SimulatedArena(slots=0)
    arena.organise("arena.change", deadline=arena.in_hours(1))
    matchmaker = arena.world.matchmaker.node
    arena.until(matchmaker.is_idle)
    arena.skip(1 - 0.5 / 3600)
    matchmaker.wake_at = matchmaker.now + 60
    matchmaker.arena_manager.flush()
    assert matchmaker.wake_at <= matchmaker.now + 0.5


def test_rules_that_keep_failing_are_tried_ever_less_often_and_blame_nobody(monkeypatch):
    arena = with_two_versions()
    with monkeypatch.context() as patch:
        patch.setattr(load_game("tictactoe"), "apply", lambda *_: 1 / 0)
        arena.submit("ann", "random")
        arena.until(lambda: "The rules of tictactoe keep failing" in arena.report().waiting_for)
        arena.world.run(15)
        before = len(arena.runner.jobs)
        arena.world.run(15)
        assert len(arena.runner.jobs) - before < 15
    assert {row.name: row.version for row in arena.settle().ladder} == {"ann": 2, "bob": 1}
    assert not arena.own("ann").checks


def test_a_house_player_that_forfeits_gives_nobody_a_win():
    world = arena_hall()
    sleepers = seat_house(world, name="sleepy", program=PROGRAMS["sleeper"])
    world.run(0.2)
    arena = SimulatedArena(world, house_marks=["sleepy"], options={"move_timeout_s": 1})
    arena.hand_in("ann", "first")
    arena.until(lambda: arena.report().waiting_for == "The house player sleepy keeps forfeiting its games.")
    assert not arena.games("ladder")
    for sleeper in sleepers:
        sleeper.program = PROGRAMS["last"]
    assert arena.settle().games


def test_waiting_for_says_what_is_missing():
    def says(words):
        return arena.until(lambda: words in arena.report().waiting_for)

    arena = SimulatedArena(slots=0)
    world = arena.world
    arena.submit("ann", "first")
    says("No runner is connected, so nothing is built or played. The organiser can start one")
    for player in world.house:
        player.retire()
    able = FakeRunner(world)
    says("The house player tictactoe-random is not in the hall")
    world.organise("drain", draining=True)
    says("the hall is draining")
    world.organise("drain", draining=False)
    able.stop()
    FakeRunner(world, lacks=["first"])
    seat_house(world)
    says("No connected runner can run version 1 of ann: the runners' logs")
    assert "no compiler" in arena.own("ann").waiting_for
    assert arena.own("bob").waiting_for == ""
    FakeRunner(world)
    assert arena.settle().ladder[0].version == 1


def test_a_version_that_no_runner_can_run_holds_up_nobody_else():
    arena = with_two_versions(roster=["ann", "bob", "cy"])
    arena.settle()
    arena.runner.stop()
    runner = FakeRunner(arena.world, lacks=["first"])
    arena.hand_in("cy", "random")
    arena.until(lambda: not arena.own("cy").row.is_provisional)
    assert Counter(outcome["kind"] for _, outcome, _ in runner.reports)["given_back"] <= 2


def test_a_version_in_whose_games_the_rules_fail_holds_up_nobody_else(monkeypatch):
    arena = SimulatedArena(roster=["ann", "bob", "cy"], games=10)
    arena.hand_in("bob", "last")
    rules = load_game("tictactoe")
    apply = rules.apply
    monkeypatch.setattr(rules, "apply", lambda game, seat, action: 1 / 0 if action == 9 else apply(game, seat, action))
    for player in arena.world.house:
        player.program = PROGRAMS["first"]
    arena.hand_in("ann", "first")
    arena.hand_in("cy", "first")
    arena.until(lambda: arena.report().games >= 10, within_s=60)
    assert "The rules of tictactoe keep failing" in arena.own("bob").waiting_for


def test_an_entrant_is_told_at_once_why_her_trial_is_played_again_but_only_what_is_public():
    arena = SimulatedArena()
    arena.submit("ann", "sleeper")
    task = arena.until(lambda: next((each for each in arena.runner.tasks.values() if each.seats), None))
    task.report(kind="given_back", why="its core was crowded: /secret", public_why="its core was crowded")
    assert arena.until(lambda: arena.own("ann").waiting_for).endswith("is played again: its core was crowded.")
    assert arena.own("bob").waiting_for == ""
