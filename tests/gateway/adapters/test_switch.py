"""The JSON protocol's `switch`: any protocol, under a name."""

import json

import pytest

from tests.support.entrants import PLAY, TOKENS, hall, log_of, play_corral, stored_openings, switch
from tests.support.lobby_clients import JsonClient


@pytest.fixture
def world():
    return hall()


def corral(world, name, gateway=0):
    connection = switch(world, "corral", name, gateway)
    connection.send(PLAY)
    return connection


def start_tournament(world, **spec):
    world.organise("tournament.create", spec={"game": "corral", "roster": ["ann", "bob"], **spec})
    world.organise("tournament.start", tournament=1)


def test_corral_clients_are_rated_under_their_names(world):
    play_corral(world, corral(world, "ann"), corral(world, "bob", 1))
    [opening] = stored_openings(world)
    assert opening.rated and {seat.name for seat in opening.seats} == {"ann", "bob"}


def test_in_a_corral_tournament_the_winner_stays_and_the_loser_comes_back(world):
    start_tournament(world, games_per_pairing=3, options={"size": 7, "knights": 1})
    players = {corral(world, "ann"): "ann", corral(world, "bob", 1): "bob"}
    stranger = world.connect("corral")
    stranger.send(PLAY)
    for _ in range(3):
        assert stranger.read() == b""
        size, _, loser = play_corral(world, *players)
        assert size == 7
        if len(stored_openings(world)) < 3:
            name = players.pop(loser)
            players[corral(world, name)] = name
    report = world.organise("tournament", tournament=1)
    assert report["head"]["status"] == "finished"
    assert sum(row["wins"] for row in report["standings"]) == 3


@pytest.mark.parametrize(("sent", "cause"), [(PLAY + PLAY, "a second play message"), (b"", "no play message")])
def test_a_corral_entrant_that_breaks_the_protocol_between_games_has_cheated(world, sent, cause):
    start_tournament(world, rules="strict")
    switch(world, "corral", "ann").send(sent)
    world.run(6)
    assert cause in world.organise("tournament", tournament=1)["head"]["entrants"][0]["cheated"]


def test_battle_clients_are_rated_and_no_tournament_takes_them():
    world = hall(games={"battle": {"width": 16, "height": 12, "start_after": 1}})
    world.organise("tournament.create", spec={"game": "battle", "size": 2})
    ann, bob = switch(world, "battle", "ann"), switch(world, "battle", "bob", 1)
    for player in (ann, bob):
        player.send(b"connect - 0\n")
    world.run(2)
    ann.send(b"disconnect\n")
    [opening] = stored_openings(world)
    assert opening.rated and not opening.tournament and {seat.name for seat in opening.seats} == {"ann", "bob"}


def test_a_switched_battle_client_is_not_dialled_back(world):
    ann = switch(world, "battle", "ann")
    ann.send(b"connect here 5000\n")
    assert b"write `connect - 0`" in ann.read() and ann.closed and not ann.dialled


@pytest.mark.parametrize(
    ("protocol", "greeting", "handshake"),
    [
        ("chess", b"", b"bob#wrong\n"),
        ("go", b'["register"]\n', b'"bob#wrong"'),
        ("text", b"", b"LOGIN bob#wrong\r\n"),
        ("json_lines", b"", b'{"do":"hello","version":1}\n{"do":"login","name":"bob","token":"wrong"}\n'),
    ],
)
def test_the_name_in_a_clients_own_handshake_is_ignored(world, protocol, greeting, handshake):
    ann, eve = switch(world, protocol, "ann"), JsonClient.login(world, "eve", 1)
    assert ann.read() == greeting
    assert [player["name"] for player in eve.do("who")["players"]] == ["eve"]
    ann.send(handshake)
    assert b"bob" not in ann.read()
    assert [player["name"] for player in eve.do("who")["players"]] == ["eve", "ann"]


def test_a_switched_lobby_client_must_still_log_in_in_time():
    world = hall(lobby={"login_timeout_s": 3})
    ann = switch(world, "text", "ann")
    world.run(4)
    assert b"no login within 3 s" in ann.read() and ann.closed


def test_a_refused_switch_leaves_the_connection_on_json(world):
    client = JsonClient.greet(world)
    assert client.error("switch", protocol="web", name="ann") == "bad_request"
    assert client.error("switch", protocol="go", name="ann") == "name_taken"
    assert client.error("switch", protocol="go", name="ann", token=TOKENS["bob"]) == "bad_token"
    client.do("login", name="eve")
    assert client.error("switch", protocol="go", name="eve") == "conflict"


def test_the_json_heartbeat_ends_with_the_switch(world):
    client = JsonClient.greet(world, heartbeat_s=1)
    client.do("switch", protocol="corral", name="eve")
    client.connection.send(PLAY)
    world.run(10)
    assert (client.connection.read(), client.connection.closed) == (b"", False)


def test_a_client_that_hangs_up_during_its_switch_frees_the_name(world):
    client = JsonClient.greet(world)
    client.send(json.dumps({"do": "switch", "protocol": "chess", "name": "eve"}))
    client.connection.half_close()
    assert client.response()["ok"] and client.closed
    assert [row["reason"] for row in log_of(world, "eve")] == ["disconnected"]


@pytest.mark.parametrize("protocol", ["corral", "text", "chess", "go", "battle"])
def test_a_protocol_that_is_off_cannot_be_switched_to(protocol):
    refusal = JsonClient.greet(hall(ports={protocol: "off"})).ask("switch", protocol=protocol, name="eve")
    assert refusal["error"] == "forbidden" and protocol in refusal["message"]
