"""Draining, in a whole hall on the fake clock."""

import pytest

from gamehall_proto.errors import HallError
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


@pytest.fixture
def world():
    return World.hall(games={"battle": {"width": 12, "height": 12, "start_after": 0}})


def drain(world, draining=True):
    return world.organise("drain", draining=draining)


def seekers(world, game="tictactoe"):
    players = [JsonClient.login(world, name) for name in ("ann", "bob")]
    for player in players:
        player.do("seek", game=game)
    return players


@pytest.mark.parametrize("game", ["tictactoe", "battle"])
def test_queues_and_tables_wait_until_the_drain_is_cancelled(world, game):
    drain(world)
    ann, _ = seekers(world, game)
    world.run(10)
    assert not ann.events("start")
    drain(world, False)
    world.run(1)
    assert ann.events("start")


def test_a_challenge_is_refused(world):
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    drain(world)
    assert ann.error("play", opponent="bob", game="tictactoe") == "unavailable"


def test_it_is_done_when_the_live_game_is_stored_and_no_rematch_follows(world):
    ann, _ = (JsonClient.login(world, name, auto="tictactoe") for name in ("ann", "bob"))
    assert ann.events("start")
    assert drain(world).items() >= {"games": 1, "drained": False}.items()
    world.database.is_up = False
    ann.do("resign")
    world.run(10)
    assert drain(world).items() >= {"games": 0, "unstored": 1, "trouble": "it is down", "drained": False}.items()
    world.database.is_up = True
    world.run(2)
    assert drain(world)["drained"]
    assert len(world.database.results) == 1
    assert not ann.events("start")


def test_a_tournament_waits_and_an_absent_entrant_does_not_forfeit(world):
    ann = JsonClient.login(world, "ann")
    world.organise("tournament.create", spec={"game": "tictactoe", "roster": ["ann", "bob"], "absent_wait_s": 10})
    world.organise("tournament.start", tournament=1)
    world.run(8)
    drain(world)
    world.run(30)
    drain(world, False)
    world.run(8)
    JsonClient.login(world, "bob")
    world.run(1)
    assert ann.events("start")


def test_a_drain_outlives_the_matchmaker(world):
    drain(world)
    ann, _ = seekers(world)
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(20)
    assert not ann.events("start")


def test_a_drain_ends_with_the_hall_even_if_that_is_killed(world):
    drain(world)
    for process in list(world.processes):
        process.kill()
    world.start_matchmaker(), world.start_referee(), world.start_gateway()
    ann, _ = seekers(world)
    world.run(5)
    assert ann.events("start")


def test_only_the_admin_can_drain(world):
    with pytest.raises(HallError, match="admin token"):
        world.organise("drain", draining=True, admin_token="guess")
