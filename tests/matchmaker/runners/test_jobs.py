import json

import pytest

from gamehall_matchmaker.runners import jobs, runner, runners
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.status_pb2 import StatusQuery
from tests.matchmaker.runners.work import ARENA, HandRunner, Source
from tests.support.arenas import SimulatedArena
from tests.support.fake_runner import FakeRunner
from tests.support.organiser import restart_matchmaker
from tests.system.simulation.world import World


@pytest.fixture
def world():
    return World.hall(gateways=2)


@pytest.fixture
def source(world):
    return Source(world, repeats=False)


def begin_game(world, source, gateways=(0, 0), **options):
    source.game(**options)
    hand = HandRunner(world)
    return hand, [hand.log_in(seat, gateway) for seat, gateway in enumerate(gateways)]


def ending_of(world, game):
    return Ending.FromString(world.matchmaker.node.directory.recent[game].ending)


def test_each_kind_of_job_is_done_and_nothing_is_left(world, source):
    source.build("broken")
    source.checks("crasher", 7)
    source.game("first", "crasher")
    fake = FakeRunner(world, slots=1)
    world.run(2)
    [(built,), (checked,), (game, ending, played)] = source.done
    assert (built.problem, checked.results[0].outcome) == ("does not compile", "fails")
    assert (ending.forfeited, ending.reason, played.runs[1].fault) == (1, "disconnected", "exited with status 1")
    assert game in world.database.results
    assert [counted for *_, counted in fake.reports] == [True] * 3
    assert world.matchmaker.node.is_idle()


def test_nothing_on_the_path_of_a_game_waits_for_a_tick(world, source):
    for _ in range(20):
        source.game()
    FakeRunner(world, slots=1, build_s=0)
    world.run(20 * 0.1)
    assert len(source.done) == 20


def test_a_request_for_work_waits_a_second_for_news(world, source):
    hand = HandRunner(world)
    world.run(3.5)
    assert len(hand.answers) == 4


def test_sources_take_turns_and_runners_keep_to_their_slots(world, source):
    other = Source(world)
    for each in (source, other) * 5:
        each.build()
    assert len(HandRunner(world, slots=4).jobs) == 4
    assert (len(source.queue), len(other.queue)) == (3, 3)


def test_a_report_is_answered_once_stored_and_counts_once_however_often_it_comes(world, source):
    source.build()
    source.build()
    hand = HandRunner(world, slots=2)
    world.database.is_up = False
    hand.report(kind="built")
    replies = hand.report(kind="built", problem="does not compile")
    assert not replies
    world.database.is_up = True
    world.run(1.5)
    assert replies == hand.report(kind="built") == [{"counted": True}]
    assert [built.problem for (built,) in source.done] == [""]


@pytest.mark.parametrize("is_early", [True, False])
def test_a_game_counts_with_the_referees_ending_whether_the_report_comes_before_or_after(world, source, is_early):
    hand, (ann, _) = begin_game(world, source)
    replies = is_early and hand.report_game()
    assert not source.done
    ann.do("resign")
    if not is_early:
        assert (
            hand.progress[0] | {"is_over": True, "reason": "ann resigned", "forfeits": {"0": "resigned"}}
            == (hand.progress[0])
        )
        replies = hand.report_game()
    world.run(0.1)
    assert replies == [{"counted": True}]
    assert source.done[0][1].winners == [1]


RUN = {"name": "ann", "cpu_ms": 0, "peak_memory_bytes": 0}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"runs": [RUN]}, "one for each program"),
        ({"runs": [RUN, RUN]}, "in this order: ann, bob"),
        ({"runs": [RUN, RUN | {"name": "bob", "log": "x" * 20_000}]}, "a log has at most"),
        ({"absent": [2]}, "only the seats of programs"),
        ({"absent": [1]}, "has begun, so its referee decides"),
        ({"winners": [1]}, "winners"),
    ],
)
def test_a_report_that_does_not_fit_its_game_is_refused_and_the_job_stays(world, source, changes, cause):
    hand, _ = begin_game(world, source)
    assert cause in str(hand.report_game(**changes)[0])
    assert hand.progress and not (source.done or source.undone)


def test_other_reports_that_do_not_fit_are_refused(world, source):
    source.checks("random", 7)
    hand = HandRunner(world)
    assert "its outcome is `checked`" in str(hand.report(kind="built")[0])
    for games in ([8], [7, 7]):
        results = [{"game": game, "outcome": "survives"} for game in games]
        assert "at most one for each check" in str(hand.report(kind="checked", results=results)[0])
    assert "no such version" in str(hand.report(kind="given_back", why="", cannot_run=[99])[0])


def test_a_runner_touches_only_its_own_jobs_and_their_versions(world, source):
    other_version, version = source.program("random 2").version, source.build().job.program.version
    hand, other = HandRunner(world), HandRunner(world, "other")
    job = hand.job["id"]
    assert other.report(job, kind="built") == [{"counted": False}]
    with pytest.raises(HallError, match="does not hold"):
        other.query("runner.source", job=job, version=version)
    with pytest.raises(HallError, match="has no version"):
        hand.query("runner.source", job=job, version=other_version)
    assert hand.query("runner.source", job=job, version=version)["data"]


def test_a_silent_runner_loses_its_job_whose_game_is_void_and_whose_report_is_too_late(world, source):
    hand, players = begin_game(world, source)
    hand.is_alive = False
    world.run(world.settings.runners.silence_s + 1)
    [(game, _)] = source.undone
    assert ending_of(world, game).reason == "called_off"
    assert all(player.closed for player in players)
    assert hand.report_game() == [{"counted": False}]
    assert world.matchmaker.node.runners.count == 0


def test_a_stall_of_the_matchmaker_costs_a_runner_nothing(world, source):
    source.build()
    fake = FakeRunner(world, build_s=40)
    world.run(1)
    world.matchmaker.freeze()
    world.run(30)
    world.matchmaker.thaw()
    world.run(15)
    assert source.done and len(fake.jobs) == 1


def test_a_time_out_while_the_runner_was_frozen_blames_nobody(world, source):
    source.game("sleeper", move_timeout_s=2)
    fake = FakeRunner(world)
    world.run(1)
    fake.freeze()
    world.run(5)
    fake.thaw()
    world.run(1)
    assert source.undone and not source.done


def test_a_game_in_which_the_hall_lost_a_player_is_undone(world, source):
    hand, _ = begin_game(world, source, gateways=(0, 1))
    world.with_role("gateway")[1].kill()
    replies = hand.report_game()
    world.run(5)
    assert replies == [{"counted": False}]
    assert source.undone[0][1].reason == "hall_fault"


@pytest.mark.parametrize("gateway_dies", [False, True])
def test_a_program_that_never_came_is_blamed_only_if_every_gateway_was_there(world, source, gateway_dies):
    source.game()
    hand = HandRunner(world)
    hand.log_in(0)
    world.run(1)
    assert hand.progress[0]["awaited"] == [1]
    if gateway_dies:
        world.with_role("gateway")[1].kill()
    replies = hand.report_game(absent=[1])
    world.run(5)
    assert replies == [{"counted": not gateway_dies}]
    assert [(ending, played.absent) for _, ending, played in source.done] == [(None, [1])] * (not gateway_dies)


def test_a_program_that_leaves_as_its_game_opens_is_absent_and_does_not_get_it_played_again(world, source):
    source.game()
    hand = HandRunner(world)
    hand.log_in(0)
    (referee := world.with_role("referee")[0]).freeze()
    hand.log_in(1).connection.disconnect()
    world.run(0.1)
    referee.thaw()
    world.run(0.1)
    assert hand.progress[0]["is_over"]
    hand.report_game()
    world.run(2)
    assert source.done[0][2].absent == [1]


def test_a_program_that_cannot_be_told_of_the_game_is_absent_with_the_reason(world, source):
    source.game(move_timeout_s=5)
    hand = HandRunner(world)
    hand.log_in(0)
    hand.log_in(1, only={"tictactoe": {"move_timeout_s": [1]}})
    [(_, ending, played)] = source.done
    assert (ending, played.absent) == (None, [1])
    assert "move_timeout_s" in played.runs[1].fault


@pytest.mark.parametrize("stage", ["build", "checks", "before the game", "after the game"])
def test_a_job_that_a_live_runner_sits_on_is_taken_back(world, source, monkeypatch, stage):
    monkeypatch.setattr(jobs, "TIME_ALLOWED_S", dict.fromkeys(jobs.TIME_ALLOWED_S, 3))
    monkeypatch.setattr(jobs, "REPORT_WITHIN_S", 3)
    if stage == "after the game":
        hand, (ann, _) = begin_game(world, source)
        world.run(4)
        ann.do("resign")
    else:
        {"build": source.build, "checks": lambda: source.checks("random", 7)}.get(stage, source.game)()
        hand = HandRunner(world)
    world.run(2)
    assert hand.progress
    world.run(2)
    assert source.undone and not hand.progress


def test_a_job_may_wait_for_as_long_as_the_game_before_it_lasts(world, source, monkeypatch):
    monkeypatch.setattr(jobs, "TIME_ALLOWED_S", {"game": 3})
    hand, _ = begin_game(world, source)
    source.game()
    hand.slots = 2
    world.run(10)
    assert len(hand.progress) == 2 and not source.undone


def test_a_runner_is_not_given_a_version_that_it_cannot_run_until_some_time_has_passed(world, monkeypatch):
    monkeypatch.setattr(runner, "CANNOT_RUN_S", 10)
    source, hall = Source(world), world.matchmaker.node.runners
    version = source.build("foreign").job.program.version
    assert not hall.nobody_can_run(ARENA, version)
    fake = FakeRunner(world)
    world.run(8)
    assert (len(fake.jobs), hall.nobody_can_run(ARENA, version)) == (1, "this runner has no compiler for it")
    idle = HandRunner(world, slots=1)
    assert idle.jobs and not hall.nobody_can_run(ARENA, version)
    idle.report(kind="given_back", why="no compiler", cannot_run=[version])
    fake.lacks = ()
    world.run(4)
    assert source.done


def test_a_runner_that_gives_everything_back_gets_work_ever_more_slowly(world):
    source = Source(world)
    source.build()
    world.database.arena_files.clear()
    fake = FakeRunner(world)
    world.run(30)
    assert 4 < len(fake.jobs) < 10


def test_a_runner_without_slots_finishes_its_jobs_and_has_then_left(world, source):
    source.build()
    source.build()
    fake = FakeRunner(world, slots=1, build_s=3)
    world.run(0.1)
    fake.stop()
    world.run(5)
    assert (len(source.done), len(source.queue), world.matchmaker.node.runners.connected) == (1, 1, {})


def test_a_runner_that_stops_need_not_ask_again_after_giving_its_jobs_back(world, source):
    source.build()
    hand = HandRunner(world)
    hand.is_alive = False
    hand.query("runner.work", slots=0)
    hand.report(kind="given_back", why="the runner is stopping")
    assert not world.matchmaker.node.runners.connected


def test_work_that_its_source_takes_back_is_undone_once(world, source):
    work = source.build()
    hand = HandRunner(world)
    for _ in range(2):
        world.matchmaker.call(world.matchmaker.node.runners.take_back, work)
    world.run(0.05)
    assert (source.undone, hand.progress) == ([()], [])


def test_a_new_matchmaker_calls_off_the_games_of_forgotten_jobs_and_kicks_their_programs(world, source):
    hand, players = begin_game(world, source)
    game = hand.progress[0]["game"]
    restart_matchmaker(world)
    assert ending_of(world, game).reason == "called_off"
    assert all(player.closed for player in players)
    assert hand.progress == [] and not world.matchmaker.node.offers.open


def test_house_players_finish_a_game_that_the_last_program_has_left(picks):
    arena = SimulatedArena(game="picks")
    assert arena.hand_in("ann", "crasher").status == "failed"
    assert arena.games()[0].message.startswith("highest sum")


def test_there_is_a_limit_on_runners(world, monkeypatch):
    monkeypatch.setattr(runners, "MAX_RUNNERS", 1)
    HandRunner(world)
    assert "at most 1 runners" in str(HandRunner(world, "another").answers[0])


def test_a_drain_hands_out_nothing_takes_back_games_that_have_not_begun_and_waits_for_the_rest(world, source):
    source.build()
    source.game()
    hand = HandRunner(world, slots=3)
    build, _ = hand.jobs
    assert not world.organise("drain")["drained"]
    source.build()
    world.run(2)
    assert (world.organise("drain")["jobs"], source.undone) == (1, [(0, None)])
    hand.report(build, kind="built")
    assert world.organise("drain")["drained"]
    status = world.matchmaker.node.status.status(StatusQuery())
    assert (status.runners, status.runner_slots, status.jobs_done["build"], status.jobs_undone["game"]) == (1, 3, 1, 1)


@pytest.mark.parametrize("command", [{"do": "unseek"}, {"do": "seek", "game": "tictactoe"}, {"do": "ready"}])
def test_a_program_cannot_have_its_game_played_again_by_taking_back_its_offer(world, source, command):
    source.game()
    hand = HandRunner(world)
    hand.log_in(0)
    (referee := world.with_role("referee")[0]).freeze()
    hand.log_in(1).connection.send(json.dumps(command).encode() + b"\n")
    world.run(0.1)
    referee.thaw()
    world.run(0.1)
    assert not source.undone and hand.progress[0]["game"] and not hand.progress[0]["is_over"]
