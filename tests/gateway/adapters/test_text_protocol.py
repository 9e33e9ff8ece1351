"""The text protocol, against a whole hall on a fake clock."""

import pytest

from gamehall_games.tictactoe import TicTacToe
from gamehall_gateway.adapters.text_requests import parse, spelling_of
from gamehall_proto.errors import STATUS
from tests.support.lobby_clients import TextClient
from tests.system.simulation.world import World


def refusal(client, line):
    response = client.say(line)
    return f"{response['status']} {response['Reason']}"


def test_every_status_is_4xx():
    assert {status // 100 for status in STATUS.values()} == {4}


def test_a_game_is_played_to_its_end_and_both_are_available_again(text_game):
    ann, bob, game = text_game
    assert "Player" not in ann.do("WHO")
    assert bob.do("GAMES")["Game"] == f"{game} tictactoe ann bob"
    for player, line in zip([ann, bob] * 3, ["PLACE 1", "place 4", "MOVE 2", "PLACE 5", "PLACE 3"], strict=False):
        player.do(line)
    *_, state, end = ann.events()
    assert (state["Board"], end["Result"], end["Winner"]) == ("XXXOO....", "loss", "bob")
    assert bob.events("end")[0]["Result"] == "win"
    assert sorted(ann.do("WHO")["Player"].split(",")) == ["ann", "bob"]
    assert "Game" not in ann.do("GAMES")


def test_the_player_on_turn_can_list_its_actions(text_game):
    ann, bob, _ = text_game
    assert refusal(bob, "LEGAL") == "409 it is not your turn"
    assert ann.do("LEGAL")["Action"] == "1,2,3,4,5,6,7,8,9"
    ann.do("PLACE 5")
    bob.send("PLACE 5\nLEGAL")
    assert (bob.response()["status"], bob.response()["Action"]) == (400, "1,2,3,4,6,7,8,9")
    bob.do("PLACE 1")
    assert ann.do("LEGAL")["Action"] == "2,3,4,6,7,8,9"


def test_a_game_that_lists_no_actions_says_so(text_game, monkeypatch):
    ann, bob, _ = text_game
    monkeypatch.setattr(TicTacToe, "legal_actions", lambda game, seat: None)
    ann.do("PLACE 5")
    assert refusal(bob, "LEGAL") == "409 this game does not list its actions"


@pytest.mark.parametrize("action", ["e2 e4", "7♥", "8", "true", "[P0]Bid: 1", '"a"', " a", "", "a\x7f", 8, {"a": [1]}])
def test_a_listed_action_can_be_typed_as_it_stands(action):
    assert spelling_of(action).isprintable()
    assert parse(f"MOVE {spelling_of(action)}", "") == ("move", {"action": action})


def test_an_openspiel_game_is_shown_row_by_row():
    world = World.hall(extra_games=["openspiel.mnk"], games={"openspiel.mnk": {"m": 3, "n": 3, "k": 3}})
    ann, _ = (TextClient.login(world, name) for name in ("ann", "bob"))
    ann.do("PLAY bob openspiel.mnk")
    ann.do("MOVE x(0,1)")
    state = ann.events("state")[-1]
    assert (state["Board"], state["Row"]) == (r".x.\n...\n...", ".x.,...,...")


def test_a_long_list_of_actions_comes_in_pages():
    world = World.hall(games={"go": {"size": 19}})
    ann, _ = (TextClient.login(world, name) for name in ("ann", "bob"))
    ann.do("PLAY bob go")
    assert (ann.do("LEGAL")["More"], "More" in ann.do("LEGAL 4")) == ("2", False)


def test_rows_keep_their_spaces_and_have_no_control_characters(text_game, monkeypatch):
    ann, *_ = text_game
    monkeypatch.setattr(TicTacToe, "view", lambda game, seat: " a\n\nb\x1b\n")
    ann.do("PLACE 5")
    state = ann.events("state")[-1]
    assert (state["Board"], state["Row"]) == (r" a\n\nb\x1b\n", r" a,,b\x1b")


def test_a_refused_move_can_be_tried_again(text_game):
    ann, bob, _ = text_game
    assert refusal(bob, "PLACE 1") == "409 it is not your turn"
    ann.do("PLACE 1")
    assert refusal(bob, "PLACE 1") == "400 cell 1 is taken"
    assert refusal(bob, "MOVE two").startswith("400 a move is a cell's number")
    assert refusal(bob, "MOVE " + "[" * 2000).startswith("400 not JSON")
    bob.do("PLACE 2")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("DANCE", "400 there is no command DANCE"),
        ("\x1b[2J", r"400 there is no command \x1b[2J"),
        (b"WHO \xff", "400 the line is not UTF-8"),
        ("x" * 5000, "413 a line has at most 4096"),
        ("LOGIN again", "409 you are already logged in"),
        ("WHO 0", "400 page"),
        ("GAMES all", "400 write GAMES [page]"),
        ("PLAY", "400 write PLAY name"),
        ("PLAY CY", "400 you cannot play yourself"),
        ("PLAY dee", "404 nobody called dee"),
        ("PLAY ann", "409 ann is not available"),
        ("PLACE 0", "400 write PLACE n"),
        ("PLACE 1", "409 you are not in a game"),
        ("LEGAL", "409 you are not in a game"),
        ("LEGAL 0", "400 page"),
        ("RESIGN", "409 you are not in a game"),
        ("OBSERVE 999999", "404 there is no live game"),
        ("UNOBSERVE 1", "409 you are not observing"),
        ("COMMENT hi", "409 only an observer"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_bad_request_gets_one_error_and_the_connection_goes_on(world, text_game, line, expected):
    cy = TextClient.login(world, "cy")
    assert refusal(cy, line).startswith(expected)
    assert cy.messages() == []
    assert cy.do("WHO")["Player"] == "cy"


@pytest.mark.parametrize("line", ["WHO", "GAMES", "PLAY a", "PLACE 1", "LEGAL", "RESIGN", "OBSERVE 1", "COMMENT a"])
def test_a_command_before_login_is_refused(world, line):
    assert refusal(TextClient(world), line) == "401 log in first"


@pytest.mark.parametrize(
    ("name", "status"),
    [("ANN", 409), ("x" * 33, 400), ("a\x1b[31m", 400), ("a\rb", 400), ("b#guess", 401), ("b AUTO ludo", 404)],
)
def test_a_refused_login_can_be_tried_again(world, name, status):
    TextClient.login(world, "ann")
    client = TextClient(world, -1)
    assert client.say(f"LOGIN {name}")["status"] == status
    assert client.do("LOGIN Żółw")["Name"] == "Żółw"


def test_requests_may_come_byte_by_byte_with_a_bom_crlf_and_blank_lines(world):
    client = TextClient(world)
    for byte in "\ufefflogin é\r\n\r\n  \nhelp\r\nWho\nexit\nWHO\n".encode():
        client.connection.send(bytes([byte]))
    login, help_, who, goodbye = client.messages()
    assert (login["Name"], who["Player"], goodbye, client.closed) == ("é", "é", {"status": 200}, True)
    assert "UNOBSERVE id - " in help_["Command"]


def test_a_long_list_comes_in_pages(world):
    client, *_ = [TextClient.login(world, f"p{number}") for number in range(101)]
    assert client.do("WHO")["More"] == "2"
    assert client.do("WHO 2") == {"status": 200, "Player": "p100"}


@pytest.mark.parametrize(("line", "reason"), [("EXIT", "the game stopped: ann left"), ("RESIGN", "ann resigned")])
def test_giving_up_is_acknowledged_and_the_opponent_wins(text_game, line, reason):
    ann, bob, _ = text_game
    ann.do(line)
    [end] = bob.events()
    assert (end["Result"], end["Reason"], ann.closed) == ("win", reason, line == "EXIT")
    assert "bob" in bob.do("WHO")["Player"]


def test_a_move_is_due_in_five_minutes(world, text_game):
    _, bob, _ = text_game
    world.run(299)
    assert bob.events() == []
    world.run(2)
    assert bob.events()[0]["Reason"] == "ann ran out of time"


def test_automatic_players_meet_again_and_the_one_left_waits(world):
    ann = TextClient.login(world, "ann AUTO", -1)
    assert ann.kinds() == ["wait"]
    bob = TextClient.login(world, "bob auto")
    cy = TextClient.login(world, "cy AUTO")
    for _ in range(2):
        assert [(start["Seat"], start["Opponent"]) for start in ann.events("start")] == [("X", "bob")]
        bob.do("RESIGN")
    assert cy.kinds() == ["wait"]
    ann.messages()
    bob.do("EXIT")
    assert ann.events("start")[0]["Opponent"] == "cy"
    cy.connection.disconnect()
    assert ann.kinds() == ["end", "wait"]


@pytest.mark.parametrize("second_target", ["cy", "ann"])
def test_two_challenges_at_once_start_one_game(world, second_target):
    ann, bob, cy = (TextClient.login(world, name, at) for name, at in [("ann", 0), ("bob", -1), ("cy", 0)])
    ann.send("PLAY cy")
    bob.send(f"PLAY {second_target}")
    assert sorted([ann.response()["status"], bob.response()["status"]]) == [200, 409]
    assert sum(len(player.events("start")) for player in (ann, bob, cy)) == 2


def test_without_a_matchmaker_a_request_fails_in_the_end_and_works_later(world):
    ann = TextClient.login(world, "ann")
    world.matchmaker.kill()
    assert refusal(ann, "WHO").startswith("424 the matchmaker is down")
    world.start_matchmaker()
    world.run(5)
    assert ann.do("WHO")["Player"] == "ann"
    assert TextClient(world, -1).say("LOGIN ann")["status"] == 409


def test_a_challenge_waits_a_while_for_a_referee():
    world = World.hall(referees=0)
    ann, _ = (TextClient.login(world, name) for name in ("ann", "bob"))
    assert refusal(ann, "PLAY bob").startswith("424 no referee")
    world.later(1, world.start_referee)
    ann.do("PLAY bob")


def test_too_many_unanswered_requests_end_the_connection(world):
    client = TextClient.login(world, "ann")
    world.matchmaker.freeze()
    client.send("WHO\n" * 1002)
    world.run(1.5)
    assert "more than 1000 requests" in client.events("bye")[0]["Reason"]
    assert client.closed
