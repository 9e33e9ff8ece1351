import pytest

from gamehall_proto.tokens import house_token
from tests.support.entrants import PLAY, TOKENS, hall, log_of, login, play_corral, speak, switch
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import SECRET


@pytest.fixture
def world():
    return hall(access={"registered_only": True})


@pytest.mark.parametrize(("protocol", "handshake"), [("corral", PLAY), ("battle", b"connect - 0\n")])
def test_a_client_without_a_name_is_told_of_the_relay(world, protocol, handshake):
    guest = speak(world, protocol, handshake)
    assert b"registered names only: play through `gamehall connect`" in guest.read() and guest.closed
    assert JsonClient.greet(world).error("switch", protocol=protocol, name="eve") == "forbidden"


@pytest.mark.parametrize(("protocol", "form", "heard"), [("chess", "{}\n", b"-1\n"), ("go", '"{}"', b'["register"]\n')])
def test_chess_and_go_let_only_a_token_in_and_the_log_says_why(world, protocol, form, heard):
    guest = speak(world, protocol, form.format("ann").encode())
    assert (guest.read(), guest.closed) == (heard, True)
    assert "registered names only" in log_of(world, "ann")[0]["message"]
    assert not speak(world, protocol, form.format(f"ann#{TOKENS['ann']}").encode()).closed


def test_a_guest_in_the_lobby_can_only_watch(world):
    ann, bob, eve = login(world, "ann"), login(world, "bob", 1), JsonClient.login(world, "eve")
    assert JsonClient.greet(world).error("login", name="zed", auto="chess") == "forbidden"
    assert eve.error("seek", game="chess") == eve.error("play", opponent="ann") == "forbidden"
    assert TextClient.login(world, "zed").say("PLAY ann")["status"] == 403
    assert bob.error("play", opponent="eve") == "busy"
    eve.do("observe", game=ann.do("play", opponent="bob")["game"])
    assert eve.kinds() == ["state"]
    assert eve.error("comment", text="hello") == "forbidden"


def test_registered_corral_clients_play_through_a_switch(world):
    players = switch(world, "corral", "ann"), switch(world, "corral", "bob", 1)
    for player in players:
        player.send(PLAY)
    assert play_corral(world, *players)[1] in players


def test_a_house_player_plays_for_a_default_player(world):
    house = JsonClient.login(world, "tictactoe-random", token=house_token(SECRET))
    ann = login(world, "ann")
    spec = {"game": "tictactoe", "rules": "strict", "roster": ["ann"], "extra_defaults": 1}
    world.organise("tournament.start", tournament=world.organise("tournament.create", spec=spec)["id"])
    world.run(1)
    assert ann.events("start")[0]["game"] == house.events("start")[0]["game"]


def test_a_stranger_takes_no_place_in_an_open_tournament(world):
    world.organise("tournament.create", spec={"game": "go", "rules": "strict", "size": 2})
    for handshake in (b'"eve"', b'"ann#wrong"', b"nonsense"):
        speak(world, "go", handshake)
    assert world.organise("tournament", tournament=1)["head"]["entrants"] == []
