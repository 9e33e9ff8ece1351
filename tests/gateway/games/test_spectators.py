"""Observing and commenting."""

import pytest

from tests.support.lobby_clients import JsonClient, TextClient


@pytest.fixture
def cy(world, text_game):
    spectator = TextClient.login(world, "cy", -1)
    spectator.do(f"OBSERVE {text_game[2]}")
    return spectator


def marks(spectator):
    """How many cells are marked in each state that it has got."""
    return [9 - state["Board"].count(".") for state in spectator.events("state")]


def test_a_spectator_gets_the_present_state_then_every_change_and_the_end(world, text_game):
    ann, bob, game = text_game
    ann.do("PLACE 5")
    late = JsonClient.login(world, "late")
    assert late.do("observe", game=int(game))["players"] == ["ann", "bob"]
    bob.do("PLACE 1")
    ann.do("RESIGN")
    first, second, end = late.events()
    assert (first["view"], second["view"]) == ({"board": "....X...."}, {"board": "O...X...."})
    assert (end["result"], end["winners"], "legal" in second) == (None, [1], False)
    assert late.error("observe", game=int(game)) == "not_found"


def test_one_game_is_observed_at_a_time_until_unobserved(text_game, cy):
    ann, _, game = text_game
    assert [cy.say(line)["status"] for line in ("OBSERVE 77", "UNOBSERVE 77")] == [409, 409]
    assert ann.say(f"OBSERVE {game}")["status"] == 409
    cy.do(f"UNOBSERVE {game}")
    ann.do("PLACE 1")
    assert marks(cy) == [0]


def test_a_comment_reaches_every_spectator_and_no_player(world, text_game, cy):
    ann, bob, game = text_game
    dee = JsonClient.login(world, "dee")
    dee.do("observe", game=int(game))
    cy.do("COMMENT très bien: <b>")
    assert [(each["From"], each["Text"]) for each in cy.events("comment")] == [("cy", "très bien: <b>")]
    assert [(each["author"], each["text"]) for each in dee.events("comment")] == [("cy", "très bien: <b>")]
    assert ann.events() == bob.events() == []


@pytest.mark.parametrize("text", ["a\r\n\r\nEVENT end", "\x1b[2J", "\x9b2J", "a\u2028b", "", "x" * 501])
def test_a_comment_that_is_not_short_plain_text_is_refused(world, text_game, cy, text):
    dee = JsonClient.login(world, "dee")
    dee.do("observe", game=int(text_game[2]))
    assert dee.error("comment", text=text) == "bad_request"
    assert cy.events("comment") == []


def test_a_flood_of_comments_is_cut_short(world, cy):
    cy.send("COMMENT spam\n" * 100)
    assert [cy.response()["status"] for _ in range(100)] == [200] * 10 + [429] * 90
    assert len(cy.events("comment")) == 10
    world.run(1)
    cy.do("COMMENT sorry")


@pytest.mark.parametrize("roles", [["referee"], ["matchmaker"], ["referee", "matchmaker"]], ids="+".join)
@pytest.mark.parametrize("after_s", [0, 0.002, 0.004, 0.006])
def test_no_state_is_missed_or_repeated_when_nodes_die_around_a_move(world, text_game, cy, roles, after_s):
    ann, bob, _ = text_game
    assert marks(cy) == [0]
    ann.send("PLACE 1")
    world.run(after_s)
    for role in roles:
        world.with_role(role)[0].kill()
        getattr(world, f"start_{role}")()
    assert ann.response()["status"] == 200
    bob.do("PLACE 2")
    ann.do("PLACE 3")
    world.run(6)
    assert marks(cy) == marks(ann) == marks(bob) == [1, 2, 3]
    bob.do("RESIGN")
    assert cy.events("end")[0]["Winner"] == "ann"


def test_the_last_move_is_seen_when_it_is_made_during_a_hand_over(world, text_game, cy):
    ann, bob, _ = text_game
    for player, cell in zip([ann, bob] * 2, "1425", strict=True):
        player.do(f"PLACE {cell}")
    cy.messages()
    dying = world.with_role("referee")[0]
    world.start_referee()
    world.run(1)
    dying.kill()
    ann.do("PLACE 3")
    world.run(6)
    assert [event.get("Board", event["event"]) for event in cy.events()] == ["XXXOO....", "end"]
