"""What a spectator's clocks say, held against what the player is then charged."""

import pytest

from tests.support.lobby_clients import JsonClient, TextClient

CLOCK_MS = 60_000


def start_chess(world, **options):
    """Ann is to move, at the last gateway."""
    ann, bob = JsonClient.login(world, "ann", -1), JsonClient.login(world, "bob")
    game = ann.do("play", opponent="bob", game="chess", options={"clock_s": 60, "increment_s": 0, **options})["game"]
    return ann, bob, game


def first_state(world, game):
    (spectator := JsonClient.greet(world, observer=True)).do("observe", game=game)
    return spectator.events("state")[0]


def check_against_the_charge(state, ann):
    """She moves a moment after the spectator got the state."""
    ann.do("move", action="e4", position=1)
    charged_to_ms, _ = ann.events("state")[-1]["clocks_ms"]
    assert charged_to_ms < CLOCK_MS - 9000
    assert 0 <= state["clocks_ms"][0] - charged_to_ms < 150
    assert state["clocks_ms"][1] == CLOCK_MS


def replace_referee(world):
    world.with_role("referee")[0].kill()
    world.run(3)
    world.start_referee()
    world.run(2)


@pytest.mark.parametrize("earlier", [None, "at this gateway", "at the last gateway"])
@pytest.mark.parametrize("fails_over", [False, True])
def test_a_spectator_who_joins_in_mid_turn_sees_what_is_then_charged(world, earlier, fails_over):
    ann, _, game = start_chess(world)
    world.run(4)
    if earlier:
        JsonClient.login(world, "early", 0 if earlier == "at this gateway" else -1).do("observe", game=game)
    if fails_over:
        replace_referee(world)
    world.run(6)
    check_against_the_charge(first_state(world, game), ann)


def test_a_draw_offer_gives_spectators_no_time_back(world):
    ann, bob, game = start_chess(world)
    (cy := JsonClient.login(world, "cy")).do("observe", game=game)
    world.run(10)
    bob.do("draw")
    state = cy.events("state")[-1]
    assert state["draw_offer"] == 1
    check_against_the_charge(state, ann)


def test_no_spectator_is_shown_time_that_an_outage_cost_nobody(world):
    ann, _, game = start_chess(world)
    token = ann.events("start")[0]["token"]
    (early := JsonClient.login(world, "early")).do("observe", game=game)
    world.run(10)
    ann.connection.disconnect()
    world.with_role("referee")[0].kill()
    world.run(20)
    world.start_referee()
    world.run(1)
    (ann := JsonClient.greet(world, -1)).do("resume", token=token)
    world.run(1)
    state = first_state(world, game)
    assert state["clocks_ms"][0] > CLOCK_MS - 15_000
    check_against_the_charge(state, ann)
    assert 0 <= early.events("clocks")[-1]["clocks_ms"][0] - state["clocks_ms"][0] < 1500


def test_the_time_left_for_a_move_is_told_where_moves_are_limited(world):
    ann, _, game = start_chess(world, clock_s=0, move_timeout_s=30)
    world.run(10)
    (cy := TextClient.login(world, "cy")).do(f"OBSERVE {game}")
    name, left_s = cy.events("state")[0]["Time-Left"].split()
    state = first_state(world, game)
    assert (name, float(left_s)) == ("ann", pytest.approx(19.8, abs=0.2))
    assert "clocks_ms" not in state and state["times_left_ms"][1] is None
    world.run(state["times_left_ms"][0] / 1000 - 0.3)
    assert not ann.events("end")
    world.run(0.5)
    assert ann.events("end")[0]["reason"] == "timeout"


def test_spectators_are_told_of_the_time_that_a_player_has_asked_for(world):
    players = [world.connect("corral", gateway) for gateway in (0, -1)]
    for player in players:
        player.send(b"\x04")
    mover = max(players, key=lambda player: len(player.read()))
    game = world.only_game().game
    assert max(filter(None, first_state(world, game)["times_left_ms"])) == pytest.approx(9800, abs=200)
    (early := JsonClient.login(world, "early")).do("observe", game=game)
    mover.send(b"\x03\x00")
    world.run(12)
    [told] = early.events("clocks")
    assert (told["position"], max(filter(None, told["times_left_ms"]))) == (1, pytest.approx(30_000, abs=200))
    assert max(filter(None, first_state(world, game)["times_left_ms"])) == pytest.approx(17_900, abs=200)
