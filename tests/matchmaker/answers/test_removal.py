"""Removing a player, in the hall on a fake clock."""

import pytest

from gamehall_proto.errors import HallError
from tests.support.entrants import TOKENS, hall, login
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, register, restart_matchmaker, show, start


@pytest.fixture
def world():
    return hall()


def remove(world, name):
    return world.organise("players.remove", name=name)


def test_a_removed_name_opens_for_nobody_until_its_token_is_reissued(world):
    ann = login(world, "ann")
    assert remove(world, "ANN") == remove(world, "ann") == {"name": "ann", "withdrawn_from": []}
    assert ann.closed
    restart_matchmaker(world)
    assert JsonClient.greet(world).error("login", name="ann", token=TOKENS["ann"]) == "bad_token"
    assert JsonClient.greet(world).error("login", name="ann") == "name_taken"
    assert register(world, "ann", TOKENS["ann"]) == []
    with pytest.raises(HallError, match="ann was removed"):
        create(world, "ann", "bob")
    register(world, "ann", "new", reissue=True)
    assert not JsonClient.login(world, "ann", token="new").closed


def test_only_a_registered_name_can_be_removed(world):
    eve = JsonClient.login(world, "eve")
    with pytest.raises(HallError, match="eve is not registered"):
        remove(world, "eve")
    assert not eve.closed


@pytest.mark.parametrize("rules", ["usual", "strict"])
def test_a_removed_entrant_keeps_its_points_loses_the_rest_and_is_no_cheater(world, rules):
    login(world, "ann")
    bob = login(world, "bob", 1)
    start(world, "ann", "bob", games_per_pairing=3, rules=rules)
    bob.do("resign")
    world.run(2)
    assert remove(world, "ann")["withdrawn_from"] == [1]
    world.run(10)
    restart_matchmaker(world)
    report = show(world)
    assert [bool(bout["game"]) for bout in report["matches"][0]["bouts"]] == [True, True, False]
    rows = [(row["name"], row["points"], row["withdrawn"], row["cheated"]) for row in report["standings"]]
    assert rows == [("bob", 2, False, ""), ("ann", 1, True, "")]
    assert [each["note"] for each in report["interventions"]] == ["removed by the organiser"]


def test_a_removed_player_who_was_away_cannot_resume_its_game(world):
    ann, bob = login(world, "ann"), login(world, "bob", 1)
    start(world, "ann", "bob", game="chess")
    [begun] = ann.events("start")
    ann.connection.disconnect()
    world.run(0.5)
    remove(world, "ann")
    assert JsonClient.greet(world).error("resume", token=begun["token"]) == "bad_token"
    world.run(120)
    assert bob.events("end")[0]["result"] == "win"
