"""A JSON player takes its seat back with the token from the game's start."""

import json

import pytest

from gamehall_matchmaker.answers.resumes import MAX_INTERVAL_S, RESUME_BURST
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import register
from tests.system.simulation.world import World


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


@pytest.mark.parametrize(("world", "loses_gateway"), [(1, False), (2, False), (2, True)], indirect=["world"])
def test_neither_grace_nor_clock_runs_while_the_matchmaker_hangs(world, json_game, loses_gateway):
    ann, _, start = json_game
    world.matchmaker.freeze()
    world.run(5)
    if loses_gateway:
        world.with_role("gateway")[0].kill()
        world.start_gateway()
    ann.connection.disconnect()
    world.run(400)
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(15)
    [state] = resumed(world, start, -1).events("state")
    assert (state["your_turn"], state["time_ms"] > 270_000) == (True, True)


def sit_out_an_outage(world):
    """It is longer than the 300 s for a move."""
    world.matchmaker.kill()
    world.run(400)
    world.start_matchmaker()
    world.run(15)


@pytest.mark.parametrize("is_noticed", [False, True])
def test_an_outage_costs_no_time_to_a_player_whose_connection_died_without_a_word(world, json_game, is_noticed):
    ann, _, start = json_game
    sit_out_an_outage(world)
    if is_noticed:
        ann.connection.disconnect()
        world.run(1)
    [state] = resumed(world, start, -1).events("state")
    assert (state["your_turn"], 280_000 < state["time_ms"] < 299_000) == (True, True)


@pytest.mark.parametrize("moves", [False, True])
def test_an_outage_gives_no_time_to_a_player_who_stays_connected(world, json_game, moves):
    ann, bob, _ = json_game
    sit_out_an_outage(world)
    if moves:
        ann.send('{"do":"move","action":1,"position":1}')
    world.run(1 if moves else 300)
    assert [(end["result"], end["reason"]) for end in bob.events("end")] == [("win", "timeout")]


def test_a_registered_players_grace_waits_for_the_database_that_has_its_token(world):
    register(world, "ann", "first")
    ann, bob = JsonClient.login(world, "ann", token="first"), JsonClient.login(world, "bob", -1)
    ann.do("play", opponent="bob")
    [start] = ann.events("start")
    world.database.is_up = False
    world.matchmaker.kill()
    world.start_matchmaker()
    ann.connection.disconnect()
    world.run(100)
    assert JsonClient.greet(world).error("resume", token=start["token"]) == "unavailable"
    world.database.is_up = True
    world.run(5)
    assert (resumed(world, start).kinds(), bob.events("end")) == (["start", "state"], [])


def test_a_seats_token_dies_when_its_name_gets_a_new_one(world):
    register(world, "ann", "first")
    ann, _ = JsonClient.login(world, "ann", token="first"), JsonClient.login(world, "bob", -1)
    ann.do("play", opponent="bob")
    [start] = ann.events("start")
    register(world, "ann", "second", reissue=True)
    assert JsonClient.greet(world).error("resume", token=start["token"]) == "bad_token"


def test_a_seats_token_opens_no_other_game_that_has_the_same_number():
    starts = []
    for world in World.hall(seed=1), World.hall(seed=2):
        ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
        ann.do("play", opponent="bob")
        starts += ann.events("start")
    assert starts[0]["game"] == starts[1]["game"]
    assert JsonClient.greet(world).error("resume", token=starts[0]["token"]) == "bad_token"


def test_a_game_is_not_void_because_a_stopping_gateway_has_given_up_its_journal():
    world = World.hall(referees=2, gateways=2)
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", 1)
    ann.do("play", opponent="bob")
    [start], gateway = ann.events("start"), world.with_role("gateway")[0]
    world.partitions.add((gateway, world.matchmaker))
    gateway.stop()
    next(referee for referee in world.with_role("referee") if referee.node.by_epoch).stop()
    world.run(5)
    assert (resumed(world, start, -1).kinds(), bob.events("end")) == (["start", "state"], [])


def use_up_the_burst(world, start):
    for _ in range(RESUME_BURST):
        resumed(world, start)


def test_a_seat_that_is_resumed_again_and_again_waits_and_holds_up_no_other(world, json_game):
    start = json_game[2]
    began = world.now
    for _ in range(RESUME_BURST + 3):
        ann = resumed(world, start)
    assert world.now - began >= 3 * MAX_INTERVAL_S
    ann.do("move", action=5, position=1)
    eve, _ = JsonClient.login(world, "eve"), JsonClient.login(world, "fay")
    eve.do("play", opponent="fay")
    began = world.now
    resumed(world, eve.events("start")[0])
    assert world.now - began < 1


def test_of_two_that_wait_for_a_seat_the_later_gets_it(world, json_game):
    start = json_game[2]
    use_up_the_burst(world, start)
    earlier = JsonClient.greet(world)
    earlier.send(json.dumps({"do": "resume", "token": start["token"]}))
    resumed(world, start, -1).do("move", action=5, position=1)
    assert earlier.response()["error"] == "replaced"


def test_the_wait_never_outlasts_a_short_grace():
    world = World.hall(lobby={"resume_grace_s": 1.5})
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob")
    [start] = ann.events("start")
    for _ in range(3 * RESUME_BURST):
        ann.connection.disconnect()
        ann = resumed(world, start)
    ann.do("move", action=5, position=1)


def test_a_player_whose_game_ends_while_it_waits_gets_the_result(world, json_game):
    _, bob, start = json_game
    use_up_the_burst(world, start)
    world.later(0.5, bob.send, '{"do":"resign"}')
    assert [end["result"] for end in resumed(world, start).events("end")] == ["win"]


@pytest.mark.parametrize("refused_at", [0, -1])
@pytest.mark.parametrize("retried_at", [0, -1])
def test_a_resume_that_was_refused_never_takes_the_seat_from_a_later_one(world, json_game, refused_at, retried_at):
    ann, bob, start = json_game
    world.matchmaker.kill()
    ann.connection.disconnect()
    refused = JsonClient.greet(world, refused_at)
    assert refused.error("resume", token=start["token"]) == "unavailable"
    ann = JsonClient.greet(world, retried_at)
    ann.send(json.dumps({"do": "resume", "token": start["token"]}))
    world.start_matchmaker()
    assert ann.response()["ok"]
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(40)
    ann.do("move", action=5, position=1)
    assert [event["view"] for event in bob.events()] == [{"board": "....X...."}]
    ann.do("resign")
    world.run(5)
    assert refused.events() == []
    assert not any(gateway.node.resumes.open for gateway in world.with_role("gateway"))
