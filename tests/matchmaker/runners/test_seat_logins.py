import pytest

from gamehall_proto.corral import Codec, Dialect
from tests.matchmaker.runners.work import HandRunner, Source
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, register, show
from tests.system.simulation.world import World


@pytest.fixture
def world():
    return World.hall(access={"registered_only": True})


def runner_with_game(world, **terms):
    Source(world, repeats=False).game(**terms)
    return HandRunner(world)


def test_a_program_plays_under_its_entrants_name_while_she_is_logged_in_and_in_other_games(world):
    register(world, "ann", "her token")
    herself, source = JsonClient.login(world, "ann", token="her token"), Source(world)
    for name in ("one", "two"):
        source.game()
        hand = HandRunner(world, name)
        ann, _ = hand.log_in(0), hand.log_in(1)
        assert ann.events("start")[0]["players"] == ["ann", "bob"]
    assert not herself.closed and not herself.events()
    assert [game["arena"] for game in world.organise("live")["games"]] == [1, 1]


def test_a_program_is_in_no_list_count_log_queue_or_tournament(world):
    create(world, size=2)
    hand = runner_with_game(world)
    ann = hand.log_in(0, auto="tictactoe")
    register(world, "cat", "her token")
    JsonClient.login(world, "cat", token="her token", auto="tictactoe")
    assert not ann.events()
    assert [each["name"] for each in show(world)["head"]["entrants"]] == ["cat"]
    assert [each["name"] for each in world.organise("players")["players"]] == ["cat"]
    assert world.with_role("gateway")[0].node.vitals().sessions == {"json_lines": 1}
    ann.connection.disconnect()
    assert world.organise("connections.any", name="ann") == {"connections": []}


def test_a_program_that_seeks_gets_its_one_game_and_no_other(world):
    hand = runner_with_game(world)
    ann = hand.log_in(0)
    ann.do("seek", game="tictactoe", options={"move_timeout_s": 3})
    bob = hand.log_in(1, auto="tictactoe")
    ann.do("resign")
    ann.do("seek", game="tictactoe")
    world.run(2)
    assert bob.kinds().count("start") == 1
    assert not world.matchmaker.node.offers.open


def test_a_program_can_ask_nothing_beyond_its_game(world):
    hand = runner_with_game(world)
    ann, _ = hand.log_in(0), hand.log_in(1)
    [start] = ann.events("start")
    for command in ("who", "games", "tables", "tournaments", "observe", "comment", "play", "start", "connections"):
        assert ann.error(command) == "forbidden"
    assert ann.error("resume", token=start["token"]) == "forbidden"
    assert JsonClient.greet(world).error("resume", token=start["token"]) == "bad_token"
    ann.do("rules")


def test_a_lost_connection_forfeits_at_once(world):
    hand = runner_with_game(world)
    ann, bob = hand.log_in(0), hand.log_in(1)
    ann.connection.disconnect()
    assert bob.events("end")[0]["reason"] == "disconnected"


def test_a_token_moves_to_a_later_connection_until_its_game_begins_and_dies_with_its_job(world):
    hand = runner_with_game(world)
    first, second, _ = hand.log_in(0), hand.log_in(0), hand.log_in(1)
    assert first.closed and second.events("start")
    login = {"name": "ann", "token": hand.job["seats"][0]["token"]}
    assert JsonClient.greet(world).error("login", **login) == "conflict"
    second.do("resign")
    hand.report_game()
    assert second.closed
    assert JsonClient.greet(world).error("login", **login) == "bad_token"


OPENINGS = {
    "json_lines": ("tictactoe", b'{"do":"hello","version":1}\n{"do":"login","name":"any"}\n'),
    "text": ("tictactoe", b"LOGIN any\n"),
    "chess": ("chess", b"any vs somebody\n"),
    "corral": ("corral", Codec(Dialect()).play),
    "battle": ("battle", b"connect - 0\n"),
    "go": ("go", b'"any"\n'),
}


def switch(world, seat, protocol):
    client = JsonClient.greet(world)
    client.connection.send(
        b'{"do":"switch","protocol":"%s","name":"x","token":"%s"}\n' % (protocol.encode(), seat["token"].encode())
    )
    assert f'"name":"{seat["name"]}"'.encode() in client.connection.read()
    client.connection.send(OPENINGS[protocol][1])
    world.run(0.3)


@pytest.mark.parametrize("protocol", OPENINGS)
def test_a_program_gets_its_game_on_every_protocol(world, protocol):
    hand = runner_with_game(world, kind=OPENINGS[protocol][0])
    for seat in hand.job["seats"]:
        switch(world, seat, protocol)
    assert hand.progress[0]["game"] and not hand.progress[0]["is_over"]


def test_a_program_that_speaks_another_games_protocol_gets_no_game(world):
    hand = runner_with_game(world)
    for seat in hand.job["seats"]:
        switch(world, seat, "battle")
    assert not (world.matchmaker.node.offers.open or world.matchmaker.node.directory.games)
