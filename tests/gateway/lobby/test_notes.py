import json

import pytest

from tests.support.lobby_clients import JsonClient
from tests.support.stored_games import stored
from tests.system.simulation.world import World

NOTE = {"score": -12345, "depth": 77}


@pytest.fixture
def world():
    return World.hall(gateways=2)


def steps_of(world, start):
    world.run(1)
    return stored(world.database.results[start["game"]]).replay(0)["steps"][1:]


def test_a_note_goes_on_record_and_nobody_hears_of_it_before(world, json_game):
    ann, bob, start = json_game
    (cy := JsonClient.login(world, "cy")).do("observe", game=start["game"])
    ann.do("move", action=1, position=1, note=NOTE)
    world.start_referee()
    world.with_role("referee")[0].kill()
    world.run(2)
    bob.do("move", action=2, position=2, note={"score": None, "mate": 0})
    ann.do("move", action=3, position=3, note={})
    bob.do("move", action=4, position=4, note={"score": 0})
    ann.do("resign")
    heard = json.dumps([bob.messages(), cy.messages()])
    assert "XOXO" in heard
    assert "note" not in heard
    assert "12345" not in heard
    assert [(step.get("action"), step.get("note")) for step in steps_of(world, start)] == [
        (1, NOTE),
        (2, {"mate": 0}),
        (3, None),
        (4, {"score": 0}),
        (None, None),
    ]


def test_a_bad_note_is_refused_with_its_fault_and_changes_nothing(world, json_game):
    ann, bob, start = json_game
    for note, fault in [
        ("+0.25", "note: Input should be a valid dictionary"),
        ({"score": 0.25}, "note.score: Input should be a valid integer"),
        ({"score": True}, "note.score: Input should be a valid integer"),
        ({"score": 2**31}, "note.score: Input should be less than 2147483648"),
        ({"depth": -1}, "note.depth: Input should be greater than or equal to 0"),
        ({"nodes": 1}, "note.nodes: Extra inputs are not permitted"),
        ({"score": 1, "mate": 1}, "note: give a score or a mate, not both"),
    ]:
        response = ann.ask("move", action=1, position=1, note=note)
        assert (response["error"], response["message"]) == ("bad_request", fault)
    assert bob.messages() == []
    ann.do("resign")
    [resignation] = steps_of(world, start)
    assert "action" not in resignation


def test_a_refused_move_goes_on_record_without_its_note_and_an_action_cannot_pass_for_one(world, json_game):
    ann, _, start = json_game
    assert ann.say(b'{"do":"move","position":1,"action":"1\xff\x08\x02"}')["error"] == "bad_request"
    assert ann.error("move", action="1\xff\x08\x02", position=1, note=NOTE) == "malformed_action"
    ann.do("resign")
    [resignation] = steps_of(world, start)
    assert resignation["action"] == "1\xff\x08\x02"
    assert "note" not in resignation


def test_a_real_time_game_takes_no_note(world):
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob", game="battle")
    assert ann.ask("move", action=["mouse", 1, 1], note=NOTE)["message"] == "note: only a game of turns takes one"


def test_the_extremes_of_a_note_go_on_record_unchanged(world, json_game):
    ann, bob, start = json_game
    notes = [{"score": 1 - 2**31, "depth": 0}, {"mate": 1 - 2**15, "depth": 2**15 - 1}, {"score": -1}]
    for ply, note in enumerate(notes):
        (ann, bob)[ply % 2].do("move", action=ply + 1, position=ply + 1, note=note)
    ann.do("resign")
    assert [step["note"] for step in steps_of(world, start)[:-1]] == notes
