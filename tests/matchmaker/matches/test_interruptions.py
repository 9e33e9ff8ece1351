"""A match is paused, loses its runner or its hall, or cannot go on. No pair is lost or counted twice."""

import pytest

from gamehall_games.tictactoe import TicTacToe
from gamehall_proto.tournament import MAX_FAULTS
from tests.support.arenas import run_until
from tests.support.matches import SimulatedMatch
from tests.system.simulation.world import World


def slow_match(**arguments):
    match = SimulatedMatch(slots=0, games=12, **arguments)
    match.runner = match.add_runner(think_s=0.1)
    match.until(lambda progress: progress.tally.pairs and progress.playing)
    return match


def assert_counted_once(match, pairs=6):
    [meeting] = match.finish().tally.meetings
    assert [pair.round for pair in match.pairs()] == list(range(1, pairs + 1))
    assert len({opening.game for pair in match.openings() for opening in pair}) == meeting.games == 2 * pairs
    assert sum(pair.points()[0] for pair in match.pairs()) == meeting.wins + meeting.draws / 2
    told = [progress.tally.pairs for progress in match.feeder.told]
    assert told == sorted(told)


def test_a_pause_stops_at_once_and_a_resume_plays_the_rest():
    match = slow_match()
    match.organise("tournament.pause")
    paused = match.until(lambda progress: progress.status == "paused")
    match.world.run(1)
    assert not (paused.playing or paused.openings_wanted or match.runner.tasks)
    assert not match.world.matchmaker.node.directory.games
    assert paused.tally.pairs == paused.next_opening == len(match.pairs())
    match.organise("tournament.resume")
    assert_counted_once(match)


@pytest.mark.parametrize("seed", range(3))
def test_a_match_goes_on_after_a_crash_of_the_matchmaker(seed):
    match = slow_match(world=World.hall(seed))
    match.world.run(match.world.random.random())
    match.world.matchmaker.kill()
    match.world.start_matchmaker()
    assert_counted_once(match)


def test_progress_shows_only_what_is_stored():
    match = slow_match()
    match.world.database.is_up = False
    match.world.run(5)
    assert match.feeder.told[-1].tally.pairs == len(match.pairs()) < 6
    match.world.database.is_up = True
    assert_counted_once(match)


def test_a_pair_whose_runner_goes_is_played_again_whole():
    match = SimulatedMatch(slots=1, games=2)
    run_until(match.world, lambda: match.runner.tasks)
    while not match.runner.reports:
        match.world.run(0.001)
    match.runner.kill()
    other = match.add_runner()
    assert_counted_once(match, pairs=1)
    assert len(other.jobs) == 2


def test_each_pair_stays_on_one_runner():
    match = SimulatedMatch(slots=0, games=12, feeding={"concurrency": 3})
    runners = [match.add_runner(slots=1, think_s=0.05) for _ in range(3)]
    assert_counted_once(match)
    for runner in runners:
        assert [job.seats[0].name for job in runner.jobs] == ["new", "old"] * max(1, len(runner.jobs) // 2)


def test_a_higher_cap_reopens_a_match_and_a_lower_one_ends_it():
    match = SimulatedMatch(games=2)
    match.finish()
    assert not match.world.database.match_programs
    assert match.organise("match.feed", games=1000)["status"] == "running"
    match.feed()
    match.until(lambda progress: progress.tally.pairs >= 3)
    match.organise("match.feed", games=4)
    run_until(match.world, lambda: match.feeder.told[-1].status == "finished")
    assert 3 <= len(match.pairs()) == match.feeder.told[-1].tally.pairs < 50
    assert match.feeder.told[-1].games == 1000
    assert match.report().figures[0].verdict == "undecided"
    assert match.organise("match.feed", games=1000)["status"] == "running"


def test_a_cancelled_match_plays_no_more():
    match = slow_match()
    match.organise("tournament.cancel")
    match.world.run(2)
    assert match.organise("match.feed", games=100)["status"] == "cancelled"
    assert not (match.runner.tasks or match.world.database.match_programs)


def test_a_program_that_does_not_start_pauses_the_match_and_only_its_owner_is_told_how():
    match = SimulatedMatch(programs={"new": "absent", "old": "random"}, games=2)
    paused = match.until(lambda progress: progress.status == "paused")
    public = "The match is paused, because the program of new does not start."
    assert (paused.waiting_for, paused.tally.pairs) == (f"{public} It exited with status 1.", 0)
    assert match.report().head.waiting_for == public
    assert len(match.runner.jobs) <= 2 * MAX_FAULTS


def test_rules_that_keep_failing_pause_the_match(monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(TicTacToe, "apply", lambda *_: 1 / 0)
        match = SimulatedMatch(games=2)
        paused = match.until(lambda progress: progress.status == "paused")
    assert "the rules of tictactoe keep failing" in paused.waiting_for
    match.organise("tournament.resume")
    assert_counted_once(match, pairs=1)


@pytest.mark.parametrize("is_local", [False, True])
def test_a_program_that_no_runner_can_run_is_named_and_pauses_the_match(is_local):
    match = SimulatedMatch(programs={"new": "random", "old": "foreign"}, terms={"is_local": is_local})
    told = match.until(lambda progress: progress.waiting_for)
    assert told.waiting_for == "No runner can run the program of old. The cause: this runner has no compiler for it"
    assert told.status == "paused"


def test_a_match_that_nobody_feeds_says_so():
    match = SimulatedMatch(games=1000, terms={"is_local": True})
    match.feeder.is_stopped = True
    assert "`gamehall match`" in run_until(match.world, lambda: match.report().head.waiting_for)
