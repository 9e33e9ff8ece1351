"""A JSON client can do without the legal actions, and without the echo of its own moves."""

import json

import pytest

from tests.support.lobby_clients import JsonClient


def game_of(world, **asked):
    """Ann, who has asked and is to move, Bob, who has not, and Ann's first events."""
    ann, bob = JsonClient.greet(world, **asked), JsonClient.login(world, "bob", -1)
    ann.do("login", name="ann")
    ann.do("play", opponent="bob")
    bob.messages()
    return ann, bob, ann.events()


def move(client, action, position, **more):
    client.send(json.dumps({"do": "move", "action": action, "position": position, **more}))


def boards(client):
    return [(each["view"]["board"], each["your_turn"]) if "view" in each else each for each in client.messages()]


def test_only_the_seat_that_asks_goes_without_legal_actions(world):
    ann, bob, (_, state) = game_of(world, legal=False)
    assert state["your_turn"] and "legal" not in state and state["time_ms"]
    ann.do("move", action=5, position=1)
    assert boards(ann) == [("....X....", False)]
    assert bob.events()[0]["legal"] == [1, 2, 3, 4, 6, 7, 8, 9]


def test_without_the_echo_the_next_message_is_the_next_turn(world):
    ann, bob, (_, state) = game_of(world, echo=False)
    assert len(state["legal"]) == 9
    move(ann, 5, 1)
    assert (boards(ann), boards(bob)) == ([], [("....X....", True)])
    move(bob, 1, 2)
    assert boards(bob) == [{"id": None, "ok": True}, ("O...X....", False)]
    assert boards(ann) == [("O...X....", True)]


def test_without_the_echo_a_move_is_still_answered_if_it_has_an_id_or_fails(world):
    ann, _, _ = game_of(world, echo=False)
    assert ann.error("move", action=10, position=1) == "malformed_action"
    assert ann.error("move", action=5, position=7) == "stale_position"
    move(ann, 5, 1, id=7)
    ann.send('{"do":"ping"}')
    assert ann.messages() == [{"id": 7, "ok": True}, {"id": None, "ok": True}]


def test_the_last_state_is_never_left_out(world):
    ann, bob, _ = game_of(world, echo=False)
    for position, (client, cell) in enumerate([(ann, 1), (bob, 4), (ann, 2), (bob, 5)], 1):
        move(client, cell, position)
        ann.messages()
    move(ann, 3, 5)
    state, end = ann.messages()
    assert (state["view"]["board"], state["to_act"], end["result"]) == ("XXXOO....", [], "loss")


def test_a_new_referee_omits_the_same(world):
    ann, bob, _ = game_of(world, legal=False, echo=False)
    for referee in world.with_role("referee"):
        referee.kill()
    world.start_referee()
    move(ann, 5, 1)
    world.run(5)
    bob.do("move", action=1, position=2)
    [state] = ann.messages()
    assert state["your_turn"] and "legal" not in state


@pytest.mark.parametrize("wants_all", [True, False])
def test_a_connection_that_resumes_gets_what_it_asked_for_itself(world, wants_all):
    _, _, (start, _) = game_of(world, legal=not wants_all, echo=not wants_all)
    ann = JsonClient.greet(world, -1, legal=wants_all, echo=wants_all)
    ann.do("resume", token=start["token"])
    assert ("legal" in ann.events("state")[0]) == wants_all
    move(ann, 5, 1)
    assert len(ann.messages()) == (2 if wants_all else 0)


def test_what_is_asked_cannot_change_after_the_login(world):
    ann = JsonClient.login(world, "ann")
    assert ann.error("hello", version=1, legal=False) == "conflict"
    ann.do("hello", version=1)


def test_a_client_behind_a_relay_can_ask_although_the_relay_has_logged_in(world):
    ann = JsonClient.greet(world)
    ann.do("switch", protocol="json_lines", name="ann")
    ann.do("hello", version=1, legal=False)
    ann.do("login")
    JsonClient.login(world, "bob")
    ann.do("play", opponent="bob")
    assert "legal" not in ann.events("state")[0]
