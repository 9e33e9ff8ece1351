"""Every installed game has a random house player."""

import asyncio

import pytest

from gamehall_clients import house, play
from gamehall_clients.players.catalog import BUILT_IN, built_in
from gamehall_clients.sdk.api import Api
from gamehall_proto.names import check_name, random_player
from tests.support.halls import GAMEHALL, PATIENCE_S

NUMBERS = "numbers_for_six_in_a_game_with_a_long_name"


@pytest.fixture(scope="module")
def hall(module_halls, site):
    return module_halls.serve({"house.max_games": 3}, env={"PYTHONPATH": str(site)})


def against_the_house(hall, bot, game):
    [result] = play(bot, game, opponent=random_player(game), port=hall.port("json_lines"))
    return result


def test_each_game_that_the_hall_has_gets_one(hall):
    games = Api("127.0.0.1", hall.base_port).get("/api/hall")["games"]
    assert {"sealed_bids", "race", NUMBERS} < games.keys()
    assert [kind for kind, game in games.items() if random_player(kind) not in game["house"]] == []


def test_one_that_is_challenged_takes_all_the_other_seats(hall):
    result = against_the_house(hall, built_in("sealed_bids"), "sealed_bids")
    assert (result.table.players[1:], result.reason) == (["sealed_bids-random"] * 2, "most_points")


def test_only_the_house_is_told_an_action_in_a_game_that_lists_none(hall):
    told = []
    result = against_the_house(hall, lambda turn: told.append(turn.legal) or 1, NUMBERS)
    assert (len(result.table.players), result.reason, told) == (6, "highest", [None])


def test_in_real_time_it_plays_on_after_an_action_that_came_too_late(hall):
    result = against_the_house(hall, lambda turn: [], "race")
    assert (result.result, result.reason) == ("loss", "three_steps")


def test_so_does_a_bot_that_is_told_no_legal_actions(hall):
    assert against_the_house(hall, lambda turn: ["step"], "race").reason == "three_steps"


def test_practice_fills_six_seats(halls, site):
    base_port = halls.base_port()
    command = [*GAMEHALL, "practice", NUMBERS, "--second", "--seed", 1, "--base-port", base_port]
    hall = halls.start(command, base_port, env={"PYTHONPATH": str(site)})
    views = []
    results = play(lambda turn: views.append(turn.view) or 10**6, NUMBERS, games=2, port=hall.port("json_lines"))
    assert [(result.table.seat, result.result) for result in results] == [(5, "win")] * 2
    assert views[0] == views[1]


def test_the_house_follows_the_halls_games_as_they_change(monkeypatch):
    lists, playing, seen = [["old"], ["old", "new"], ["new"]], set(), []

    async def ask_for_games(_):
        await asyncio.sleep(0)
        seen.append(set(playing))
        if not lists:
            raise asyncio.CancelledError
        return {game: {"min_seats": 2, "max_seats": 2} for game in lists.pop(0)}

    async def run(client):
        playing.add(client.name)
        try:
            await asyncio.Future()
        finally:
            playing.discard(client.name)

    monkeypatch.setattr(house, "ASK_FOR_GAMES_EVERY_S", 0)
    monkeypatch.setattr(house.House, "_ask_for_games", ask_for_games)
    monkeypatch.setattr(house.Client, "run", run)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(asyncio.wait_for(house.House("", 0, "", 1, print).run(), PATIENCE_S))
    assert seen == [set(), {"old-random"}, {"old-random", "new-random"}, {"new-random"}]


def test_only_the_players_that_choose_among_the_legal_actions_ask_for_them_and_none_for_the_echo():
    players = house._usual_players([*BUILT_IN, "race"])
    assert {player.name for player in players if player.legal} == {"chess-random", "go-random", "race-random"}
    assert not any(player.echo for player in players)


def test_any_games_name_makes_a_players_name_of_its_own():
    kinds = [NUMBERS, f"{NUMBERS}_2", "two words", "two_words"]
    assert len({check_name(random_player(kind)) for kind in kinds}) == len(kinds)
