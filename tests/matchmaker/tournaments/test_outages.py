"""Nobody loses a tournament's game for the hall's fault, or for the game's."""

import pytest

from gamehall_games.tictactoe import TicTacToe
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import show, start, table
from tests.system.simulation.world import World

NAMES = ["ann", "bob", "cat", "dan"]


def standing(world):
    report = show(world)
    return report["head"]["status"], sum(row["points"] for row in report["standings"])


@pytest.fixture(params=["the whole hall", "the gateway"])
def world(request):
    """A league of four, whose entrants have all lost their connections to an outage."""
    world = World.hall(lobby={"resume_grace_s": 1})
    for name in NAMES:
        JsonClient.login(world, name)
    start(world, *NAMES, absent_wait_s=5)
    for role in ["matchmaker", "referee", "gateway"] if request.param == "the whole hall" else ["gateway"]:
        world.with_role(role)[0].kill()
        getattr(world, f"start_{role}")()
    world.run(120)
    return world


def test_after_an_outage_a_tournament_waits_until_most_entrants_are_back_and_says_so(world):
    JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    world.run(120)
    assert standing(world) == ("paused", 0)
    assert "2 of 4 entrants are back. It goes on with 3 of them" in show(world)["head"]["waiting_for"]
    JsonClient.login(world, "cat")
    world.run(1)
    assert (standing(world), show(world)["head"]["waiting_for"]) == (("running", 0), "")


def test_the_organiser_can_go_on_without_them(world):
    JsonClient.login(world, "ann")
    world.organise("tournament.resume", tournament=1)
    world.run(30)
    assert table(world)[0] == (1, "ann", 3)


def test_a_pause_that_the_organiser_takes_over_does_not_end_by_itself(world):
    world.organise("tournament.pause", tournament=1)
    for name in NAMES:
        JsonClient.login(world, name)
    world.run(10)
    assert standing(world) == ("paused", 0)


def test_nobody_is_absent_while_no_referee_is_up():
    world = World.hall()
    JsonClient.login(world, "ann")
    world.with_role("referee")[0].kill()
    start(world, "ann", "bob", absent_wait_s=5)
    world.run(60)
    assert standing(world) == ("running", 0)
    assert show(world)["head"]["waiting_for"] == "The hall cannot seat players: no referee is up."


def test_a_pairing_whose_game_keeps_failing_waits_for_the_organiser(monkeypatch):
    world = World.hall()
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    start(world, "ann", "bob")
    with monkeypatch.context() as patch:
        patch.setattr(TicTacToe, "apply", lambda *_: 1 / 0)
        for _ in range(3):
            for player in ann, bob:
                player.ask("move", action=1, position=1)
            world.run(1)
    world.run(1000)
    assert (standing(world), len(bob.events("start"))) == (("running", 0), 3)
    assert show(world)["head"]["waiting_for"].startswith("The organiser must replay or set the result of bob v ann: ")
    world.organise("tournament.replay", tournament=1, names=["ann", "bob"])
    world.run(1)
    ann.do("resign")
    assert table(world) == [(1, "bob", 1), (2, "ann", 0)]
