"""The hall's account of each name's connections."""

import json

import pytest

from gamehall_clients.connection_log import describe
from gamehall_gateway.sessions.notes import MAX_PROBLEMS
from gamehall_matchmaker.players import connection_log
from gamehall_proto.errors import HallError
from gamehall_proto.names import UNNAMED
from tests.support.entrants import PLAY, TOKENS, hall, log_of, login, speak, switch
from tests.support.lobby_clients import JsonClient

ANN = f"ann#{TOKENS['ann']}".encode()


def test_a_chess_player_learns_of_its_refused_moves_and_the_line_that_it_never_ended():
    world = hall(games={"chess": {"move_timeout_s": 5}})
    login(world, "bob", games=["chess"])
    ann = speak(world, "chess", ANN + b" vs bob\n")
    ann.send(b"e2e5\n\x1b[2J\xff\ne2e4")
    world.run(7)
    [entry] = log_of(world, "ann")
    assert (entry["protocol"], entry["reason"], len(entry["games"])) == ("chess", "timeout", 1)
    assert (entry["expected"], entry["arrived"]) == ("a line with a legal move", "e2e4")
    assert [problem.split(": ")[0] for problem in entry["problems"]] == ["sent e2e5", r"sent \x1b[2J\xff"]
    assert "ann ran out of time" in describe(entry)


def test_a_go_player_learns_what_was_wrong_with_its_reply(world):
    ann = speak(world, "go", b'"%s"' % ANN)
    speak(world, "go", b'"eve"', 1)
    world.run(1)
    ann.send(b"3-4\n")
    [entry] = log_of(world, "ann")
    assert (entry["reason"], entry["arrived"]) == ("protocol_error", "3-4")
    assert "make-a-move" in entry["expected"] and "not a JSON string" in entry["message"]


def test_a_switched_corral_client_has_an_entry_and_an_anonymous_one_has_none(world):
    switch(world, "corral", "ann").send(PLAY + b"\x09\x01")
    speak(world, "corral", b"\x09")
    [entry] = log_of(world, "ann")
    assert (entry["protocol"], entry["message"], entry["arrived"]) == ("corral", "unknown tag 9", "09 01")
    assert log_of(world, UNNAMED) == []


def test_an_open_connection_is_shown_with_its_problems_so_far(world):
    ann = login(world, "ann", 1)
    for number in range(MAX_PROBLEMS + 5):
        ann.error(f"dance{number}", padding="x" * 9000)
    [entry] = ann.do("connections")["connections"]
    assert entry["closed_at"] is None and "still open" in describe(entry)
    assert len(entry["problems"]) == MAX_PROBLEMS and "dance14" in entry["problems"][-1]
    assert len(json.dumps(entry)) < 4000


@pytest.mark.parametrize(
    ("protocol", "handshake"),
    [
        ("chess", "ann#{}\n"),
        ("go", '"ann#{}"'),
        ("text", "LOGIN ann#{0}\nLOGIN ann {0}\nEXIT\n"),
        ("json_lines", '{{"do":"hello","version":1}}\n{{"do":"login","name":"ann","token":"{}"}}\n{{"do":"exit"}}\n'),
    ],
)
def test_a_wrong_token_is_on_record_under_the_name_but_is_not_kept(world, protocol, handshake):
    speak(world, protocol, handshake.format(TOKENS["bob"]).encode())
    [entry] = log_of(world, "ann")
    assert entry["name"] is None and "not the token of ann" in describe(entry)
    assert TOKENS["bob"][1:9] not in json.dumps(entry)


def test_a_forgotten_token_shows_under_the_name_that_was_meant(world):
    speak(world, "chess", b"ann\n").disconnect()
    [entry] = log_of(world, "ann")
    assert entry["problems"] == ["ann is registered or already here, so it plays as ann-2"]


def test_only_the_admin_sees_connections_that_gave_no_name():
    world = hall(lobby={"login_timeout_s": 2})
    world.connect("chess")
    world.run(0.1)
    speak(world, "go", ANN)
    world.connect("text").disconnect()
    world.run(3)
    assert [(each["reason"], each["arrived"]) for each in log_of(world, UNNAMED)] == [
        ("protocol_error", "ann#..."),
        ("timeout", ""),
    ]
    assert JsonClient.greet(world).error("connections", name=UNNAMED) == "bad_name"
    with pytest.raises(HallError, match="admin token"):
        world.organise("connections.any", name=UNNAMED, admin_token="")


def test_a_registered_names_log_needs_its_token_and_a_guests_needs_none(world):
    login(world, "ann").do("exit")
    eve = JsonClient.login(world, "eve")
    assert eve.error("connections", name="ann") == "bad_token"
    assert eve.error("connections", name="ann", token=TOKENS["bob"]) == "bad_token"
    assert len(eve.do("connections", name="ANN", token=TOKENS["ann"])["connections"]) == 1
    assert len(JsonClient.greet(world).do("connections", name="eve")["connections"]) == 1


def test_what_a_guest_sent_in_a_live_game_is_shown_only_to_itself_and_the_admin(world):
    eve, fay = JsonClient.login(world, "eve"), JsonClient.login(world, "fay")
    eve.do("play", opponent="fay")
    eve.error("move", action="my-plan", position=1)
    eve.connection.send(b'{"do":"move","action":"my-plan"')
    [entry] = fay.do("connections", name="eve")["connections"]
    assert "my-plan" not in json.dumps(entry) and "until its game is over" in describe(entry)
    assert "my-plan" in json.dumps(log_of(world, "eve"))
    eve.say("}")
    assert "my-plan" in json.dumps(eve.do("connections"))
    fay.do("resign")
    assert "my-plan" in json.dumps(fay.do("connections", name="eve"))


def test_taking_a_dropped_guests_name_does_not_show_what_it_sent(world):
    eve, ann = JsonClient.login(world, "eve"), login(world, "ann")
    eve.do("play", opponent="ann")
    for player in (eve, ann):
        player.error("move", action="my-plan", position=1)
        player.connection.disconnect()
    world.run(0.1)
    spy = JsonClient.login(world, "eve")
    assert [each["withheld"] for each in spy.do("connections")["connections"]] == [False, True]
    assert "my-plan" in json.dumps(spy.do("connections", name="ann", token=TOKENS["ann"]))


def test_a_names_owner_cannot_read_the_moves_of_an_opponent_that_asked_for_that_name(world):
    ann = login(world, "ann", games=["chess"])
    speak(world, "chess", b"ann vs ann\n").send(b"my-plan\n")
    world.run(0.1)
    assert "my-plan" in json.dumps(log_of(world, "ann-2"))
    assert "my-plan" not in json.dumps([ann.do("connections"), ann.do("connections", name="ann-2")])


def test_strangers_cannot_push_out_the_owners_entries(world, monkeypatch):
    monkeypatch.setattr(connection_log, "MAX_NAMES", 3)
    login(world, "ann").do("exit")
    for number in range(30):
        speak(world, "chess", b"guest%d\n" % number).disconnect()
        speak(world, "chess", b"ann#wrong\n")
    assert [each["name"] for each in log_of(world, "ann")] == [None] * connection_log.MAX_FAILED_LOGINS + ["ann"]
    assert log_of(world, "guest0") == []


def test_the_question_does_not_overtake_the_entry_from_a_slow_gateway(world):
    ann, slow = login(world, "ann", 1), world.with_role("gateway")[1]
    slow.freeze()
    ann.connection.disconnect()
    world.later(1, slow.thaw)
    assert log_of(world, "ann")[0]["reason"] == "disconnected"


def test_a_dead_gateway_does_not_hold_the_answer_up_for_good(world):
    world.with_role("gateway")[1].kill(noticed=False)
    assert log_of(world, "ann") == []


def test_a_connection_that_closes_while_the_matchmaker_is_down_is_told_to_the_next(world):
    ann = login(world, "ann")
    world.matchmaker.kill()
    world.run(1)
    ann.do("exit")
    world.start_matchmaker()
    assert [entry["reason"] for entry in log_of(world, "ann")] == ["quit"]
