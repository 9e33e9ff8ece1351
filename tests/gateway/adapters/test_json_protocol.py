"""The JSON protocol, against a whole hall on a fake clock."""

import pytest

from gamehall_proto.tokens import house_token
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import SECRET, World


def test_hello_comes_first_and_then_login(world):
    client = JsonClient(world)
    assert client.error("login", name="ann") == "bad_request"
    assert client.error("hello", version=2) == "unsupported_version"
    assert "tictactoe" in client.do("hello", version=1)["games"]
    assert client.do("rules")["games"]["tictactoe"]["seat_names"] == ["X", "O"]
    assert client.error("who") == "login_required"
    assert client.error("login", name="a\r\nb") == "bad_name"
    assert [each.do("login")["name"] for each in (client, JsonClient.greet(world, -1))] == ["guest", "guest-2"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("WHO", "bad_request"),
        ("[]", "bad_request"),
        ("{}", "bad_request"),
        (b'{"do":"\xff"}', "bad_request"),
        (r'{"do":"play","opponent":"\ud800"}', "bad_request"),
        ("[" * 20_000, "bad_request"),
        ('{"do":"ping","a":' + "[" * 40 + "]" * 40 + "}", "too_large"),
        (" " * 70_000 + "{}", "too_large"),
        ('{"do":"ping","id":[]}', "bad_request"),
        ('{"do":"ping","self":1}', "bad_request"),
        ('{"do":"ping","request":1}', "bad_request"),
        ('{"do":"dance"}', "unknown_command"),
        ('{"do":"who","page":"1"}', "bad_request"),
        ('{"do":"observe","game":99999999999999999999}', "bad_request"),
        ('{"do":"move","action":1}', "no_game"),
        ('{"do":"move","action":1,"position":1}', "no_game"),
        ('{"do":"seek","game":"ludo"}', "not_found"),
        ('{"do":"seek","game":"corral","options":{"size":99}}', "bad_options"),
        ('{"do":"seek","game":"corral","options":{"move_timeout_s":1e999}}', "bad_options"),
        ('{"do":"seek","game":"corral","options":{"a":"' + "x" * 3000 + '"}}', "too_large"),
        ('{"do":"resume","token":"1.0.guess"}', "bad_token"),
        ('{"do":"login","name":"bob"}', "conflict"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_request_gets_one_error_and_the_connection_goes_on(line, code):
    client = JsonClient.login(World.hall(), "ann")
    assert client.say(line)["error"] == code
    assert client.do("ping", id="next")["id"] == "next"


def test_a_bom_and_crlf_are_ignored(world):
    assert JsonClient(world).say('\ufeff{"do":"hello","version":1}\r')["ok"]


def test_a_late_or_repeated_action_does_no_harm(json_game):
    ann, bob, start = json_game
    assert bob.error("move", action=1, position=1) == "not_your_turn"
    assert ann.error("move", action="x" * 9000, position=1) == "too_large"
    assert ann.error("move", action="1", position=1) == "malformed_action"
    ann.do("move", action=1, position=1)
    assert bob.error("move", action=1, position=2) == "illegal_action"
    bob.do("move", action=2, position=2)
    assert ann.error("move", action=3, position=1) == "stale_position"
    assert ann.error("move", action=3, position=3, game=start["game"] + 1) == "stale_position"
    assert ann.events()[-1]["legal"] == [3, 4, 5, 6, 7, 8, 9]
    assert ann.error("seek", game="corral") == ann.error("play", opponent="bob") == "busy"


def test_seekers_meet_only_on_equal_options_and_until_they_unseek(world):
    ann, bob, cy = (JsonClient.login(world, name, at) for name, at in [("ann", 0), ("bob", 0), ("cy", -1)])
    ann.do("seek", game="corral", options={"size": 9})
    bob.do("seek", game="corral")
    assert ann.kinds() == bob.kinds() == ["wait"]
    bob.do("unseek")
    cy.do("seek", game="corral")
    assert cy.kinds() == ["wait"]
    cy.do("seek", game="corral", options={"size": 9})
    assert cy.events("start")[0]["players"] == ["ann", "cy"]


def test_a_player_is_challenged_only_to_the_games_that_it_lists(world):
    JsonClient.login(world, "bot", games=["corral"])
    ann = TextClient.login(world, "ann", -1)
    assert ann.say("PLAY bot tictactoe")["Reason"] == "bot plays only corral"
    assert ann.say("PLAY bot ludo")["status"] == 404
    ann.do("PLAY bot")
    assert ann.events("start")[0]["Kind"] == "corral"


def test_a_client_that_stops_its_heartbeats_is_dropped(world):
    client = JsonClient.greet(world, heartbeat_s=1)
    for _ in range(5):
        world.run(1)
        client.do("ping")
    assert set(client.kinds()) == {"ping"}
    world.run(5)
    assert (client.events()[-1]["error"], client.closed) == ("timeout", True)


def test_an_idle_hall_pings_on_time_however_rare_its_own_heartbeats():
    world = World.hall(bus={"beat_s": 4, "silence_s": 30})
    client = JsonClient.greet(world, heartbeat_s=1)
    client.do("login")
    for _ in range(20):
        world.run(1)
        client.do("ping")
    assert client.kinds().count("ping") >= 18


def test_a_client_that_never_logs_in_is_dropped():
    world = World.hall(lobby={"login_timeout_s": 2})
    idle, ann = JsonClient.greet(world), JsonClient.login(world, "ann")
    world.run(3)
    assert (idle.events("bye")[0]["error"], ann.closed) == ("timeout", False)


def house_player(world, **arguments):
    return JsonClient.login(world, "house", token=house_token(SECRET), **arguments)


def test_a_house_player_is_listed_once_and_plays_on_each_connection(world):
    connections = [house_player(world, gateway=at, games=["tictactoe"]) for at in (0, -1)]
    assert connections[0].do("who")["players"] == [{"name": "house", "house": True, "games": ["tictactoe"]}]
    for name in ("ann", "bob"):
        TextClient.login(world, name).do("PLAY house")
    assert [len(each.events("start")) for each in connections] == [1, 1]
    assert TextClient.login(world, "cy").say("PLAY house")["Reason"] == "house is not available"
    assert JsonClient.greet(world).error("login", name="house", token=house_token(b"another hall")) == "bad_token"


@pytest.mark.parametrize(("house_after_s", "kinds"), [(0, []), (3, ["start", "state"])])
def test_a_house_opponent_comes_after_the_set_wait_or_never(house_after_s, kinds):
    world = World.hall(lobby={"house_after_s": house_after_s})
    house_player(world, games=["tictactoe"])
    ann = TextClient.login(world, "ann AUTO")
    world.run(2)
    assert ann.kinds() == ["wait"]
    world.run(2)
    assert ann.kinds() == kinds


def test_a_house_player_in_a_queue_is_not_paired_with_itself():
    world = World.hall(lobby={"house_after_s": 1})
    house = house_player(world, auto="tictactoe")
    world.run(2)
    assert house.kinds() == ["wait"]


def test_a_json_bot_meets_a_corral_client():
    world = World.hall(gateways=2, games={"corral": {"size": 3, "knights": 1}})
    bot, client = JsonClient.login(world, "bot", auto="corral"), world.connect("corral", 1)
    client.send(b"\x04")
    assert client.read()[:2] == b"\x01\x03"
    start, state = bot.events()[-2:]
    assert (start["kind"], state["view"]["size"]) == ("corral", 3)
    bot.do("resign")
    assert client.read()[:1] == b"\x06"


def test_a_move_must_name_the_position_that_it_answers(json_game):
    ann, _, _ = json_game
    assert ann.error("move", action=1) == "bad_request"
