"""A client that logs in with `pause` gets no game after its last until it is ready."""

import pytest

from tests.support.lobby_clients import JsonClient
from tests.support.organiser import start


@pytest.fixture
def after_a_game(world):
    ann, bob = JsonClient.login(world, "ann", pause=True), JsonClient.login(world, "bob", -1)
    bob.do("play", opponent="ann", game="chess")
    bob.do("resign")
    return ann, bob


def test_a_paused_player_cannot_be_challenged_until_it_is_ready(after_a_game):
    ann, bob = after_a_game
    assert bob.error("play", opponent="ann", game="chess") == "busy"
    ann.do("ready")
    bob.do("play", opponent="ann", game="chess")


def test_asking_for_a_game_ends_the_pause(after_a_game):
    ann, bob = after_a_game
    ann.do("play", opponent="bob", game="chess")
    ann.do("resign")
    for client in (ann, bob):
        client.do("seek", game="go")
    assert ann.events("start")[-1]["kind"] == "go"


def test_a_tournament_waits_for_a_paused_entrant(world, after_a_game):
    ann, _ = after_a_game
    ann.kinds()
    start(world, "ann", "bob", game="chess")
    world.run(20)
    assert "start" not in ann.kinds()
    ann.do("ready")
    world.run(2)
    assert "start" in ann.kinds()


def test_a_player_can_log_in_before_it_is_ready(world):
    ann, bob = JsonClient.login(world, "ann", ready=False), JsonClient.login(world, "bob", -1)
    assert bob.error("play", opponent="ann", game="chess") == "busy"
    ann.do("ready")
    bob.do("play", opponent="ann", game="chess")
