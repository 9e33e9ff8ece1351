import pytest

from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.entrants import PLAY, log_of, login, switch
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import SECRET


def start_game(world):
    ann, bob = login(world, "ann", 1), login(world, "bob")
    return ann, bob, ann.do("play", opponent="bob")["game"]


def observer(world, game, gateway):
    eve = JsonClient.login(world, "Eve", gateway)
    eve.do("observe", game=game)
    return eve


def test_a_kicked_player_is_told_why_and_loses_its_seat_at_once(world):
    ann, bob, _ = start_game(world)
    token = ann.events("start")[0]["token"]
    world.organise("players.kick", name="ANN", reason="flooding")
    assert ann.events() == [{"event": "bye", "error": "kicked", "message": "kicked by the operator: flooding"}]
    [end] = bob.events("end")
    assert (end["result"], end["reason"]) == ("win", "kicked")
    again = JsonClient.greet(world)
    again.do("resume", token=token)
    assert again.kinds() == ["end"]
    assert log_of(world, "ann")[0]["reason"] == "kicked"


def test_a_switched_client_is_kicked_in_its_own_protocol(world):
    ann = switch(world, "corral", "ann", 1)
    ann.send(PLAY)
    world.organise("players.kick", name="ann")
    assert (ann.read(), ann.closed) == (b"\x00\x16kicked by the operator", True)


@pytest.mark.parametrize(
    ("topic", "arguments", "cause"),
    [
        ("players.kick", {"name": "zed"}, "nobody called zed"),
        ("players.kick", {"name": "robot"}, "house player"),
        ("players.kick", {"name": "ann", "reason": "a\nb"}, "control characters"),
        ("players.kick", {"name": "ann", "admin_token": ""}, "admin token"),
        ("players.mute", {"name": "ann", "admin_token": ""}, "admin token"),
        ("players.mute", {"name": "a b"}, "no spaces"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(world, topic, arguments, cause):
    players = login(world, "ann"), JsonClient.login(world, "robot", token=house_token(SECRET))
    with pytest.raises(HallError, match=cause):
        world.organise(topic, **arguments)
    assert not any(player.closed for player in players)


def test_a_mute_follows_the_name_to_any_gateway_until_it_is_lifted(world):
    *_, game = start_game(world)
    eve = observer(world, game, 1)
    world.organise("players.mute", name="eve")
    world.run(0.05)
    assert eve.error("comment", text="boo") == "forbidden"
    eve.do("exit")
    world.start_gateway()
    world.run(1)
    eve = observer(world, game, 2)
    assert eve.error("comment", text="boo") == "forbidden"
    world.organise("players.mute", name="eve", muted=False)
    world.run(0.05)
    eve.do("comment", text="sorry")


def test_a_muted_player_resigns_without_a_word(world):
    world.organise("players.mute", name="ann")
    ann, bob, _ = start_game(world)
    ann.do("resign", reason="boo")
    assert bob.events("end")[0]["message"] == "ann resigned"


def test_a_mute_survives_a_restart_of_the_matchmaker(world):
    *_, game = start_game(world)
    eve = observer(world, game, 1)
    world.organise("players.mute", name="eve")
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(5)
    assert eve.error("comment", text="back") == "forbidden"
    world.organise("players.mute", name="eve", muted=False)
    assert eve.ask("comment", text="back")["ok"]
