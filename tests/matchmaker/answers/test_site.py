"""Live games, players and demonstrations, in a whole hall on the fake clock."""

from functools import partial

import pytest

from gamehall_matchmaker.answers import site
from gamehall_matchmaker.pairing.demonstrations import PACE_MS
from gamehall_matchmaker.queries.paging import Paging
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.arenas import run_until
from tests.support.lobby_clients import JsonClient
from tests.support.matches import SimulatedMatch
from tests.system.simulation.world import SECRET, World


def house(world, kind, *strategies):
    return [JsonClient.login(world, f"{kind}-{each}", token=house_token(SECRET), games=[kind]) for each in strategies]


def start_game(world, number, kind):
    JsonClient.login(world, f"bob{number}")
    return JsonClient.login(world, f"ann{number}").do("play", opponent=f"bob{number}", game=kind)["game"]


def live(world, page=1, kind=None):
    answer = world.organise("live", page=page, kind=kind)
    return [each["game"] for each in answer["games"]], answer["total"], answer["more"]


def test_live_games_come_newest_first_by_the_page_and_by_kind(monkeypatch):
    monkeypatch.setattr(site, "Paging", partial(Paging, size=2))
    world = World.hall()
    first, second, third = (start_game(world, *each) for each in enumerate(["go", "tictactoe", "go"]))
    assert live(world) == ([third, second], 3, 2)
    assert live(world, page=2) == ([first], 3, None)
    assert live(world, kind="go") == ([third, first], 2, None)
    assert live(world, kind="none") == ([], 0, None)


def test_live_games_are_found_by_player_and_a_matchs_only_by_its_number():
    def found(**filters):
        return [each["game"] for each in world.organise("live", **filters)["games"]]

    world = World.hall()
    match = SimulatedMatch(world, {"ann0": "random 1", "old": "random 2"}, slots=2, games=1000)
    first, second = start_game(world, 0, "go"), start_game(world, 1, "go")
    playing = run_until(world, lambda: found(player="ANN0", tournament=match.id), 60)
    assert first not in playing and found(player="bob0", tournament=match.id) == []
    assert (found(player="ANN0"), found(player="bob1", kind="go")) == ([first], [second])
    assert found(player="ann0", kind="chess") == found(player="old") == found(tournament=99) == []


def test_a_game_that_has_ended_is_no_longer_found_by_its_players():
    world = World.hall()
    JsonClient.login(world, "bob")
    (ann := JsonClient.login(world, "ann")).do("play", opponent="bob", game="go")
    ann.do("resign")
    world.run(1)
    assert world.organise("live", player="ann")["games"] == [] and not world.matchmaker.node.directory.by_player


def test_a_live_game_names_its_tournament():
    world = World.hall()
    number = world.organise("tournament.create", spec={"game": "tictactoe", "size": 2})["id"]
    for name in ("ann", "bob"):
        JsonClient.login(world, name, auto="tictactoe")
    world.run(1)
    [game] = world.organise("live", page=1, kind=None)["games"]
    assert game["tournament"] == number


def test_a_house_player_is_listed_while_it_is_busy_but_not_once_it_has_gone():
    world = World.hall()
    [player] = house(world, "go", "random")
    JsonClient.login(world, "ann").do("play", opponent="go-random")
    assert world.organise("kinds")["go"]["house"] == ["go-random"]
    player.do("exit")
    assert world.organise("kinds")["go"]["house"] == []


def test_a_demonstration_seats_different_players_and_asks_them_to_take_their_time():
    world = World.hall()
    players = house(world, "tictactoe", "random", "random", "perfect", "perfect")
    world.organise("demonstration", kind="tictactoe")
    start, _ = (event for player in players for event in player.events("start"))
    assert (start["players"], start["pace_ms"]) == (["tictactoe-perfect", "tictactoe-random"], PACE_MS)


def test_past_the_cap_a_request_gets_the_newest_demonstration_until_one_ends():
    world = World.hall()
    players = house(world, "go", *["random"] * 6)
    first, second, third = (world.organise("demonstration", kind="go")["game"] for _ in range(3))
    assert first != second == third
    players[0].do("resign")
    world.run(1)
    assert world.organise("demonstration", kind="go")["game"] > second


@pytest.mark.parametrize(
    ("cap", "kind", "cause"), [(0, "go", "switched"), (1, "go", "no house players"), (1, "none", "no game called")]
)
def test_a_demonstration_that_cannot_start_says_why(cap, kind, cause):
    world = World.hall(house={"max_demonstrations": cap})
    house(world, "go", "random")
    with pytest.raises(HallError, match=cause):
        world.organise("demonstration", kind=kind)
