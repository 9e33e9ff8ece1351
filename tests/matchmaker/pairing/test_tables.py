"""Tables that fill, in a whole hall on the fake clock."""

import pytest

from gamehall_matchmaker.pairing.tables import FILL_S, RETURN_S
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import SECRET, World

SMALL = {"width": 12, "height": 12}


def hall(**settings):
    return World.hall(gateways=2, **{"games": {"battle": SMALL}, **settings})


@pytest.fixture
def world():
    return hall()


@pytest.fixture
def brisk():
    """A hall whose battles start without a wait, and last three seconds."""
    return hall(games={"battle": SMALL | {"start_after": 0, "time_limit_s": 3}})


def sit(world, *names, **options):
    players = [JsonClient.login(world, name, index % 2) for index, name in enumerate(names)]
    for player in players:
        player.do("seek", game="battle", options=options)
    return players


def sit_by_line(world):
    """A client of the line protocol, and its slot."""
    connection = world.connect("battle")
    connection.send(b"connect - 0\n")
    return connection, int(connection.read().split()[0])


def house(world, *strategies):
    for strategy in strategies:
        JsonClient.login(world, f"battle-{strategy}", token=house_token(SECRET), games=["battle"])


def filling(world):
    return world.organise("tables", page=1)["tables"]


def seating(world):
    return [{player["slot"]: player["name"] for player in table["players"]} for table in filling(world)]


def lineups(world):
    return [game["players"] for game in world.organise("games", page=1)["games"]]


def start(world, house=0):
    return world.organise("table.start", table=filling(world)[0]["table"], house=house)


def test_a_table_starts_when_it_is_full_and_later_arrivals_get_a_new_one(world):
    waits = [player.events("wait") for player in sit(world, *"abcde")]
    assert [(wait["table"], wait["slot"]) for [wait] in waits] == [(waits[0][0]["table"], slot) for slot in range(5)]
    assert lineups(world) == []
    *_, late = sit(world, "f", "g")
    assert lineups(world) == [list("abcdef")]
    assert seating(world) == [{0: "g"}]
    assert late.events("wait")[0]["table"] != waits[0][0]["table"]


def test_the_wait_counts_from_the_second_player(world):
    sit(world, "ann", start_after=10)
    world.run(60)
    assert filling(world)[0]["starts_in_s"] is None
    sit(world, "bob", start_after=10)
    world.run(5)
    sit(world, "cy", start_after=10)
    world.run(4)
    assert 0 < filling(world)[0]["starts_in_s"] < 1
    world.run(1)
    assert lineups(world) == [["ann", "bob", "cy"]]


def test_the_wait_ends_when_a_player_is_left_alone(world):
    _, bob = sit(world, "ann", "bob", start_after=10)
    bob.do("unseek")
    world.run(20)
    assert (seating(world), lineups(world)) == ([{0: "ann"}], [])


def test_the_organiser_starts_a_table_even_for_one(world):
    [ann] = sit(world, "ann")
    assert start(world)["game"] == ann.events("start")[0]["game"]
    assert filling(world) == []


@pytest.mark.parametrize(("wrong", "code"), [({"table": 999}, "not_found"), ({"admin_token": "guess"}, "bad_token")])
def test_the_organiser_needs_a_real_table_and_the_token(world, wrong, code):
    sit(world, "ann")
    with pytest.raises(HallError) as refusal:
        world.organise("table.start", **{"table": filling(world)[0]["table"], "house": 0, **wrong})
    assert (refusal.value.code, lineups(world)) == (code, [])


def test_only_the_player_who_has_sat_longest_can_start_a_table(world):
    ann, bob, _ = sit(world, "ann", "bob", "cy")
    assert bob.error("start") == "forbidden"
    ann.do("unseek")
    assert ann.error("start") == "conflict"
    ann.do("seek", game="battle")
    assert ann.error("start") == "forbidden"
    bob.do("start")
    assert lineups(world) == [["ann", "bob", "cy"]]


def test_a_leaver_frees_its_slot_and_the_others_keep_theirs(world):
    ann, bob, cy, _ = sit(world, "ann", "bob", "cy", "di")
    bob.connection.disconnect()
    cy.do("unseek")
    sit(world, "eve")
    assert seating(world) == [{0: "ann", 1: "eve", 3: "di"}]
    ann.do("start")
    [state, *_] = ann.events("state")
    assert state["view"]["slots"] == [0, 1, 3]


def test_a_table_goes_with_its_last_player(world):
    [ann] = sit(world, "ann")
    ann.do("exit")
    world.run(0.2)
    assert filling(world) == []


def test_different_options_get_different_tables_and_the_listed_options_lead_to_one(world):
    [ann] = sit(world, "ann")
    sit(world, "bob", hidden=True)
    sit(world, "cy", hidden=False)
    usual, hidden = ann.do("tables")["tables"]
    assert (usual["options"], hidden["options"]) == ({}, {"hidden": True})
    sit(world, "di", **hidden["options"])
    assert seating(world) == [{0: "ann", 1: "cy"}, {0: "bob", 1: "di"}]


def test_house_players_fill_a_table_with_the_best_first(world):
    house(world, "random", "bot", "bot")
    ann, _ = sit(world, "ann", "bob")
    ann.do("start", house=2)
    assert lineups(world) == [["ann", "bob", "battle-bot", "battle-bot"]]


def test_house_players_take_only_the_free_slots(world):
    house(world, "bot", "bot", "bot")
    sit(world, *"abcde")
    assert start(world, house=5)["game"]
    assert lineups(world) == [[*"abcde", "battle-bot"]]


def test_a_table_waits_a_little_for_house_players_and_then_starts_with_those_there_are(world):
    sit(world, "ann")
    assert start(world, house=3)["game"] is None
    house(world, "bot")
    world.run(FILL_S - 1)
    assert lineups(world) == []
    world.run(1)
    assert lineups(world) == [["ann", "battle-bot"]]


def test_a_player_left_alone_gets_a_house_opponent_if_the_hall_says_so():
    world = hall(lobby={"house_after_s": 10})
    house(world, "bot", "bot")
    sit(world, "ann")
    world.run(9)
    assert lineups(world) == []
    world.run(2)
    assert lineups(world) == [["ann", "battle-bot"]]


def test_a_table_that_is_due_starts_when_a_referee_comes(world):
    world.with_role("referee")[0].kill()
    sit(world, *"abcdefg")
    assert [len(players) for players in seating(world)] == [6, 1]
    world.start_referee()
    world.run(2)
    assert lineups(world) == [list("abcdef")]


def test_players_of_both_protocols_keep_their_slots_after_a_game(world):
    [ann] = sit(world, "ann")
    line, slot = sit_by_line(world)
    bob = JsonClient.login(world, "bob", -1, auto="battle")
    ann.do("start")
    ann.do("resign")
    bob.messages()
    bob.do("resign")
    assert b"game-over 1\n" in line.read()
    [table] = filling(world)
    assert sorted(player["slot"] for player in table["players"]) == [slot, 2]
    assert bob.events("wait") == [{"event": "wait", "kind": "battle", "table": table["table"], "slot": 2}]


def test_a_newcomer_joins_those_who_stay_once_they_have_had_time_to_return(world):
    ann, bob = (JsonClient.login(world, name, auto="battle") for name in ("ann", "bob"))
    ann.do("start")
    bob.do("resign")
    sit(world, "cy")
    assert seating(world) == [{0: "ann", 1: "bob"}]
    world.run(RETURN_S)
    assert seating(world) == [{0: "ann", 1: "bob", 2: "cy"}]


def test_a_newcomer_is_seated_although_the_table_that_it_waited_for_has_gone(world):
    ann = JsonClient.login(world, "ann", auto="battle")
    ann.do("start")
    ann.do("resign")
    sit(world, "bob")
    ann.do("unseek")
    world.run(0.2)
    assert seating(world) == [{0: "bob"}]


def test_a_table_without_a_wait_starts_again_with_all_who_stay(brisk):
    brisk.with_role("referee")[0].kill()
    ann, *_ = [JsonClient.login(brisk, name, auto="battle") for name in ("ann", "bob", "cy")]
    brisk.start_referee()
    brisk.run(7)
    assert [start["players"] for start in ann.events("start")] == [["ann", "bob", "cy"]] * 2


def test_a_new_matchmaker_finds_the_tables_as_they_were(world):
    ann, *_ = sit(world, "ann", "bob", "cy")
    sit_by_line(world)
    ann.do("unseek")
    world.run(0.2)
    before = filling(world)[0]["table"], seating(world)
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(5)
    assert (filling(world)[0]["table"], seating(world)) == before
