"""No stranger can keep a player from a tournament, or play in an entrant's place."""

import pytest

from gamehall_bus.errors import StartupError
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.sdk.bots import Table
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, register, show, start
from tests.system.simulation.world import SECRET, World

NO_CLOCK = {"move_timeout_s": 0}


def house_player(world, game="tictactoe", name="house"):
    return JsonClient.login(world, name, token=house_token(SECRET), games=[game])


def test_a_casual_game_that_keeps_an_entrant_is_called_off():
    world = World.hall()
    ann, bob, eve = (JsonClient.login(world, name) for name in ("ann", "bob", "eve"))
    eve.do("play", opponent="ann", options=NO_CLOCK)
    start(world, "ann", "bob")
    world.run(25)
    assert eve.events("end") == []
    world.run(10)
    [end] = eve.events("end")
    assert (end["void"], end["reason"]) == (True, "called_off")
    assert "tournament 1 needs ann" in end["message"]
    assert ann.events("start")[-1]["game"] == bob.events("start")[0]["game"]


def test_a_tournament_gets_its_default_player_back_from_a_guest():
    world = World.hall()
    house_player(world)
    ann, eve = JsonClient.login(world, "ann"), JsonClient.login(world, "eve")
    eve.do("play", opponent="house", options=NO_CLOCK)
    start(world, "ann", rules="strict", default_player="house", extra_defaults=1)
    eve.send('{"do":"play","opponent":"house"}')
    world.run(6)
    assert [end["reason"] for end in eve.events("end")] == ["called_off"]
    assert len(ann.events("start")) == 1


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        (NO_CLOCK, 600),
        ({"move_timeout_s": 5000}, 600),
        (NO_CLOCK | {"clock_s": 5, "increment_s": 3600}, 600),
        ({"move_timeout_s": 20}, 20),
    ],
)
def test_a_game_with_a_house_player_always_has_a_clock(asked, given):
    world = World.hall()
    house = house_player(world)
    JsonClient.login(world, "eve").do("play", opponent="house", options=asked)
    assert house.events("start")[0]["options"]["move_timeout_s"] == given
    world.run(given + 1)
    assert [(end["result"], end["reason"]) for end in house.events("end")] == [("win", "timeout")]


@pytest.mark.parametrize(
    ("asked", "untimed"), [({}, True), ({"move_timeout_s": 600}, False), ({"clock_s": 900}, False)]
)
def test_an_engine_does_not_spend_a_limit_that_nobody_asked_for(asked, untimed):
    world = World.hall()
    house_player(world)
    eve = JsonClient.login(world, "eve")
    eve.do("play", opponent="house", options={"move_timeout_s": 0, **asked})
    start, state = eve.events()
    assert TimeLeft(Table.from_event(start).turn(state)).has_limit != untimed


def test_extensions_cannot_undo_that_clock():
    world = World.hall()
    house = house_player(world)
    JsonClient.login(world, "eve").do("play", opponent="house", options={"extension_s": 250, "max_extensions": 100})
    assert house.events("start")[0]["options"]["max_extensions"] == 2


def test_a_game_ends_when_only_house_players_remain():
    world = World.hall(games={"battle": {"width": 16, "height": 16}})
    houses = [house_player(world, "battle", "battle-sparring") for _ in range(2)]
    eve = JsonClient.login(world, "eve")
    eve.do("seek", game="battle")
    eve.do("start", house=2)
    world.run(3)
    eve.do("resign")
    world.run(1)
    assert [(end["result"], end["reason"]) for house in houses for end in house.events("end")] == [
        ("win", "abandoned")
    ] * 2


def test_it_also_ends_when_the_last_of_the_others_moves_too_late(installed):
    world = World.hall()
    for _ in range(2):
        house_player(world, "sealed_bids", "house")
    eve = JsonClient.login(world, "eve")
    eve.do("play", opponent="house", options={"move_timeout_s": 10})
    [state] = eve.events("state")
    [journal] = world.with_role("gateway")[0].node.journals.by_game.values()
    journal.seats[0].prompted_at -= 11  # So the move arrives before the referee has asked about the time.
    eve.do("move", action=state["legal"][0], position=state["position"])
    [end] = eve.events("end")
    assert (end["reason"], end["result"], end["places"]) == ("abandoned", "loss", [3, 1, 1])


@pytest.mark.parametrize("public", [{"host": "0.0.0.0"}, {"web": {"origins": ["https://hall.example"]}}])
def test_where_other_machines_can_connect_unregistered_entrants_must_be_allowed(public):
    world = World.hall(**public)
    register(world, "ann", "a"), register(world, "bob", "b")
    with pytest.raises(HallError, match=r"cat is not registered.*--allow-guests"):
        create(world, "ann", "cat")
    with pytest.raises(HallError, match="whoever comes first"):
        create(world, size=2)
    assert (create(world, "ann", "bob"), create(world, "ann", "cat", allow_guests=True)) == (1, 2)
    with pytest.raises(HallError, match="dan is not registered"):
        world.organise("tournament.admit", tournament=1, name="dan")
    world.organise("tournament.admit", tournament=2, name="dan")
    assert len(show(world, 2)["head"]["entrants"]) == 3


def test_a_first_tournament_that_is_refused_stops_the_hall_with_the_cause():
    with pytest.raises(StartupError, match=r"first_tournament: other machines can connect"):
        World.hall(host="0.0.0.0", first_tournament={"game": "go", "size": 2})
