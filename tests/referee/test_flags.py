"""When a referee looks for games whose time has run out."""

from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


def start_game(world, name, move_s):
    first, second = JsonClient.login(world, f"{name}1"), JsonClient.login(world, f"{name}2")
    for client in (first, second):
        client.do("seek", game="tictactoe", options={"move_timeout_s": move_s})
    world.run(0.5)
    assert first.events("start")
    return first


def test_a_short_clock_runs_out_in_time_though_the_referee_was_waiting_for_a_long_one():
    world = World.hall()
    slow, quick = start_game(world, "slow", 60), start_game(world, "quick", 2)
    world.run(1)
    assert not quick.events("end")
    world.run(1)
    assert [end["reason"] for end in quick.events("end")] == ["timeout"]
    world.run(56)
    assert not slow.events("end")
    world.run(2)
    assert [end["reason"] for end in slow.events("end")] == ["timeout"]


def test_no_game_is_looked_at_before_the_first_is_due():
    world = World.hall()
    start_game(world, "slow", 60)
    referee = world.with_role("referee")[0].node
    [hosted] = referee.by_epoch.values()
    assert referee.first_due == hosted.due
    hosted.due = 0.0  # A look at the game would put this right.
    world.run(30)
    assert hosted.due == 0
