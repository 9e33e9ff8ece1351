import pytest

from tests.support.lobby_clients import JsonClient, TextClient


@pytest.fixture
def chess_game(world):
    ann, bob = JsonClient.login(world, "ann"), TextClient.login(world, "bob", -1)
    ann.do("play", opponent="bob", game="chess")
    ann.messages(), bob.messages()
    return ann, bob


def test_an_offer_outlasts_its_makers_move_and_is_accepted(chess_game):
    ann, bob = chess_game
    ann.do("draw")
    [state] = ann.events("state")
    assert (state["draw_offer"], state["your_turn"], state["clocks_ms"]) == (0, False, [900_000] * 2)
    assert ann.error("draw") == "conflict"
    ann.do("move", action="e4", position=1)
    assert bob.events("state")[-1]["Draw-Offer"] == "ann"
    bob.do("DRAW")
    [end] = ann.events("end")
    assert (end["result"], end["reason"]) == ("draw", "agreement")


def test_an_offer_lapses_when_the_other_side_moves_and_offers_are_limited(chess_game):
    ann, bob = chess_game
    for number, file in enumerate("abcdeabcde"):
        bob.do("DRAW")
        position = ann.events("state")[-1]["position"]
        ann.do("move", action=f"{file}{3 + number // 5}", position=position)
        assert "Draw-Offer" not in bob.events("state")[-1]
        bob.do(f"MOVE {file}{6 - number // 5}")
    assert bob.say("DRAW")["status"] == 429
    ann.do("draw")
    bob.do("DRAW")
    assert bob.events("end")[0]["Result"] == "draw"


def test_an_offer_and_the_clocks_survive_the_referee(world, chess_game):
    ann, bob = chess_game
    world.run(3)
    ann.do("draw")
    ann.do("move", action="e4", position=1)
    white_ms, _ = ann.events("state")[-1]["clocks_ms"]
    assert 906_500 < white_ms < 907_000
    world.start_referee()
    world.with_role("referee")[0].kill()
    world.run(2)
    (cy := JsonClient.login(world, "cy")).do("observe", game=ann.do("games")["games"][0]["game"])
    [state] = cy.events("state")
    assert (state["draw_offer"], state["clocks_ms"]) == (0, [white_ms, pytest.approx(897_750, abs=100)])
    bob.do("DRAW")
    assert ann.events("end")[0]["reason"] == "agreement"


def test_a_game_without_draw_offers_refuses_one(json_game):
    assert json_game[0].ask("draw")["message"] == "this game has no draw offers"
