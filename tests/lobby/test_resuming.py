"""A JSON player takes its seat back with the token from the game's start."""

import pytest

from tests.lobby_clients import JsonClient


def resumed(world, start, gateway=0):
    client = JsonClient.greet(world, gateway)
    assert client.do("resume", token=start["token"])["game"] == start["game"]
    return client


@pytest.mark.parametrize("gateway", [0, -1])
def test_a_dropped_player_gets_its_seat_name_and_state_back_but_not_its_time(world, json_game, gateway):
    ann, bob, start = json_game
    world.run(10)
    ann.connection.disconnect()
    world.run(20)
    ann = resumed(world, start, gateway)
    again, state = ann.events()
    assert (again, state["your_turn"]) == (start, True)
    assert 269_000 < state["time_ms"] <= 270_000
    assert JsonClient.greet(world).error("login", name="ann") == "name_taken"
    world.run(30)
    ann.do("move", action=5, position=1)
    assert [event["view"] for event in bob.events()] == [{"board": "....X...."}]


@pytest.mark.parametrize("gateway", [0, -1])
def test_the_older_connection_is_closed_and_cannot_act(world, json_game, gateway):
    old, bob, start = json_game
    new = resumed(world, start, gateway)
    old.send('{"do":"move","action":1,"position":1}')
    assert (old.events("bye")[0]["error"], old.closed) == ("replaced", True)
    new.do("move", action=9, position=1)
    assert [event["view"] for event in bob.events()] == [{"board": "........X"}]


@pytest.mark.parametrize("away_s", [0, 10])
def test_a_seat_outlives_its_gateway(world, json_game, away_s):
    ann, _, start = json_game
    ann.do("move", action=5, position=1)
    world.with_role("gateway")[0].kill()
    world.start_gateway()
    world.run(away_s)
    ann = resumed(world, start, -1)
    assert ann.events("state")[0]["view"] == {"board": "....X...."}
    ann.do("resign")
    assert ann.events("end")[0]["result"] == "loss"


def test_after_the_grace_the_opponent_wins_and_resuming_gives_the_result(world, json_game):
    ann, bob, start = json_game
    ann.connection.disconnect()
    world.run(29)
    assert bob.events() == []
    world.run(2)
    assert [(end["result"], end["reason"]) for end in bob.events()] == [("win", "disconnected")]
    assert [end["result"] for end in resumed(world, start, -1).events()] == ["loss"]


def test_resuming_does_not_put_the_time_out_off(world, json_game):
    _, bob, start = json_game
    world.run(290)
    resumed(world, start, -1)
    world.run(11)
    assert bob.events("end")[0]["reason"] == "timeout"


def test_exit_keeps_no_seat(json_game):
    ann, bob, _ = json_game
    ann.do("exit")
    assert (bob.events("end")[0]["reason"], ann.closed) == ("quit", True)


def test_a_token_opens_only_its_own_seat(world, json_game):
    token = json_game[2]["token"].replace(".0.", ".1.")
    assert JsonClient.greet(world).error("resume", token=token) == "bad_token"
