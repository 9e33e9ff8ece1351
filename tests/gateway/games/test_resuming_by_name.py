"""A registered name gets its seat back by logging in, as a program that was started again must."""

import pytest

from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.organiser import register, show, start
from tests.system.simulation.world import World

TOKEN = "a" * 32


@pytest.fixture
def dropped(world):
    """Ann, who is registered and to move at Go, has lost her connection. Gives Bob, and Ann's start event."""
    register(world, "ann", TOKEN)
    ann, bob = log_in(world, 0), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob", game="go")
    [begun] = ann.events("start")
    ann.connection.disconnect()
    world.run(5)
    bob.messages()
    return bob, begun


def log_in(world, gateway=-1, **arguments):
    return JsonClient.login(world, "ann", gateway, token=TOKEN, **arguments)


def plays_on(world, ann, bob):
    state = ann.events("state")[-1]
    assert state["your_turn"]
    ann.do("move", action="1-1", position=state["position"])
    world.run(35)
    return [(event["event"], event.get("your_turn")) for event in bob.events()] == [("state", True)]


def test_a_login_with_the_names_token_brings_the_seat(world, dropped):
    bob, begun = dropped
    ann = JsonClient.greet(world, -1)
    ann.send(f'{{"do":"login","name":"ANN","token":"{TOKEN}"}}\n{{"do":"seek","game":"go"}}')
    assert ann.response()["game"] == begun["game"]
    assert ann.response()["error"] == "busy"
    assert plays_on(world, ann, bob)


def test_the_seat_outlasts_the_matchmaker(world, dropped):
    world.matchmaker.kill()
    world.start_matchmaker()
    assert plays_on(world, log_in(world), dropped[0])


def test_the_seat_outlasts_its_gateway(world):
    register(world, "ann", TOKEN)
    world.start_gateway()
    world.run(1)
    ann, bob = log_in(world, 0), JsonClient.login(world, "bob", -1)
    ann.do("play", opponent="bob", game="go")
    world.with_role("gateway")[0].kill()
    world.run(15)
    bob.messages()
    assert plays_on(world, log_in(world), bob)


@pytest.mark.parametrize(("command", "arguments"), [("login", {}), ("switch", {"protocol": "go"})])
def test_a_second_connection_is_refused_while_the_first_plays(world, dropped, command, arguments):
    bob, begun = dropped
    first, second = log_in(world, 0), JsonClient.greet(world, -1)
    refusal = second.ask(command, name="ann", token=TOKEN, **arguments)
    assert refusal["message"] == f"ann is playing game {begun['game']} on another connection"
    assert plays_on(world, first, bob)
    first.do("resign")
    world.run(1)
    second.do(command, name="ann", token=TOKEN, **arguments)
    assert first.events("bye")[0]["error"] == "replaced"


def test_the_seats_token_gets_past_a_connection_that_only_seems_alive(world, dropped):
    bob, begun = dropped
    log_in(world, 0)
    ann = log_in(world, resume=False)
    ann.do("resume", token=begun["token"])
    assert plays_on(world, ann, bob)


def test_a_tournament_game_goes_on_and_counts_once(world):
    register(world, "ann", TOKEN)
    ann, bob = log_in(world, 0), JsonClient.login(world, "bob")
    start(world, "ann", "bob", rules="strict", games_per_pairing=1)
    [begun] = ann.events("start")
    ann.connection.disconnect()
    world.run(20)
    assert log_in(world).events("start") == [begun]
    world.run(20)
    bob.do("resign")
    world.run(1)
    assert [(row["name"], row["points"]) for row in show(world)["standings"]] == [("ann", 1), ("bob", 0)]


def test_with_no_grace_even_the_quickest_login_gets_no_seat():
    world = World.hall(lobby={"resume_grace_s": 0})
    register(world, "ann", TOKEN)
    ann, bob, again = log_in(world), JsonClient.login(world, "bob"), JsonClient.greet(world)
    ann.do("play", opponent="bob")
    ann.connection.disconnect()
    assert "game" not in again.do("login", name="ann", token=TOKEN)
    world.run(1)
    assert bob.events("end")[0]["result"] == "win"


def test_a_client_may_still_resume_after_its_login(world, dropped):
    bob, begun = dropped
    ann = log_in(world)
    ann.messages()
    ann.do("resume", token=begun["token"])
    assert plays_on(world, ann, bob)


@pytest.mark.parametrize("arguments", [{"resume": False}, {"games": ["chess"]}, {"only": {"go": {"size": [19]}}}])
def test_a_login_that_does_not_want_the_seat_leaves_it_kept(world, dropped, arguments):
    assert log_in(world, **arguments).events() == []
    assert plays_on(world, log_in(world), dropped[0])


def test_after_the_grace_a_login_is_free_for_another_game(world, dropped):
    bob, _ = dropped
    world.run(30)
    assert bob.events("end")[0]["reason"] == "disconnected"
    assert log_in(world).events() == []
    bob.do("play", opponent="ann")
    assert world.matchmaker.node.directory.by_account["ann"] == {bob.events("start")[0]["game"]: 1}


def test_a_reissued_token_does_not_bring_the_seat(world, dropped):
    register(world, "ann", "b" * 32, reissue=True)
    assert JsonClient.login(world, "ann", token="b" * 32).events() == []


@pytest.mark.parametrize("is_registered", [False, True])
def test_whoever_takes_or_registers_a_guests_name_does_not_get_its_seat(world, json_game, is_registered):
    ann, _, begun = json_game
    ann.connection.disconnect()
    world.run(1)
    if is_registered:
        register(world, "ann", TOKEN)
    assert JsonClient.login(world, "ann", token=TOKEN * is_registered).events() == []
    assert JsonClient.greet(world).do("resume", token=begun["token"])["game"] == begun["game"]


def test_a_player_who_left_a_game_that_goes_on_is_not_put_back(world):
    register(world, "ann", TOKEN)
    ann, *others = log_in(world), JsonClient.login(world, "bob"), JsonClient.login(world, "cat")
    for player in (ann, *others):
        player.do("seek", game="battle", options={"width": 16, "height": 16})
    ann.do("start")
    ann.do("exit")
    world.run(1)
    ann = log_in(world)
    ann.do("seek", game="chess")
    assert ann.kinds() == ["wait"]
    assert others[0].events("end") == []


def test_a_registered_text_player_comes_back_but_exit_still_loses(world):
    register(world, "ann", TOKEN)
    ann, bob = TextClient.login(world, f"ann#{TOKEN}"), TextClient.login(world, "bob")
    ann.do("PLAY bob")
    ann.connection.disconnect()
    world.run(20)
    ann = TextClient.login(world, f"ann#{TOKEN}", -1)
    assert ann.kinds() == ["start", "state"]
    ann.do("PLACE 5")
    assert bob.events()[-1]["Board"] == "....X...."
    ann.do("EXIT")
    assert bob.events("end")[0]["Result"] == "win"
