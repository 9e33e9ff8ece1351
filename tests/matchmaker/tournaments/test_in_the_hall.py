import pytest

from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, register, restart_matchmaker, show, start, table
from tests.system.simulation.world import SECRET, World


@pytest.fixture
def world():
    return World.hall(referees=2, gateways=2)


def test_an_entrant_is_kept_out_of_queues_and_challenges_until_a_cancel(world):
    ann, eve = JsonClient.login(world, "ann", auto="tictactoe"), JsonClient.login(world, "eve", 1)
    create(world, "ann", "bob")
    assert eve.error("play", opponent="ann") == "busy"
    assert ann.error("play", opponent="eve") == "busy"
    eve.do("seek", game="tictactoe")
    assert eve.kinds() == ["wait"]
    world.organise("tournament.cancel", tournament=1)
    world.run(0.5)
    assert ann.kinds()[-3:] == ["tournament", "start", "state"]
    with pytest.raises(HallError, match="is cancelled"):
        world.organise("tournament.start", tournament=1)


def test_a_game_under_way_at_a_cancel_is_played_out_and_does_not_count(world):
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", 1)
    start(world, "ann", "bob")
    world.organise("tournament.cancel", tournament=1)
    ann.do("resign")
    assert bob.events("end")[0]["result"] == "win"
    assert [row["points"] for row in show(world)["standings"]] == [0, 0]


def test_a_report_names_a_game_only_once_it_can_be_watched(world):
    JsonClient.login(world, "ann"), JsonClient.login(world, "bob", 1)
    world.organise("tournament.start", tournament=create(world, "ann", "bob"))
    seen = []
    for _ in range(50):
        [bout] = [bout for match in show(world)["matches"] for bout in match["bouts"]]
        seen.append((bool(bout["entrants"]), bool(bout["game"]), bool(world.matchmaker.node.directory.games)))
    assert (True, False, False) in seen, "the game was never seen between its numbering and its start"
    assert all(is_live for _, is_named, is_live in seen if is_named)
    assert seen[-1] == (True, True, True)


@pytest.mark.parametrize("is_clean", [True, False])
def test_a_game_is_played_again_if_its_house_player_is_stopped(world, is_clean):
    def house():
        return JsonClient.login(world, "tictactoe-random", token=house_token(SECRET), games=["tictactoe"])

    old, players = house(), [JsonClient.login(world, name) for name in ("ann", "bob", "cy")]
    start(world, "ann", "bob", "cy", format="cup", rules="strict")
    [game] = old.events("start")
    old.do("exit") if is_clean else old.connection.disconnect()
    new = house()
    world.run(world.settings.lobby.resume_grace_s + 2)
    assert [end["reason"] for player in players for end in player.events("end")] == ["hall_fault"]
    assert [again["players"] for again in new.events("start")] == [game["players"]]


def test_a_house_player_that_is_killed_on_its_turn_does_not_lose_on_time(world):
    house = JsonClient.login(world, "tictactoe-random", token=house_token(SECRET), games=["tictactoe"])
    ann = JsonClient.login(world, "ann")
    ann.do("play", opponent="tictactoe-random", options={"move_timeout_s": 5})
    ann.do("move", action=5, position=1)
    house.connection.disconnect()
    world.run(world.settings.lobby.resume_grace_s + 2)
    assert [end["reason"] for end in ann.events("end")] == ["hall_fault"]


@pytest.mark.parametrize(("default_player", "points", "cheaters"), [("", 0, []), ("own", 1, ["default-1"])])
def test_under_the_strict_rules_only_the_organisers_own_house_player_can_cheat(world, default_player, points, cheaters):
    JsonClient.login(world, default_player or "tictactoe-random", token=house_token(SECRET), games=["tictactoe"])
    ann = JsonClient.login(world, "ann")
    start(world, "ann", rules="strict", default_player=default_player, options={"move_timeout_s": 5})
    world.run(7)
    assert [(end["result"], end["reason"]) for end in ann.events("end")] == [("win", "timeout")]
    report = show(world)
    assert [each["name"] for each in report["head"]["entrants"] if each["cheated"]] == cheaters
    assert sum(row["points"] for row in report["standings"]) == points


def test_arrivals_fill_the_oldest_open_tournament_for_their_game(world):
    create(world, game="chess", size=2), create(world, size=2), create(world, size=2)
    for name in "abc":
        JsonClient.login(world, name, auto="tictactoe")
    heads = [show(world, number)["head"] for number in (1, 2, 3)]
    assert [[each["name"] for each in head["entrants"]] for head in heads] == [[], ["a", "b"], ["c"]]
    assert [head["status"] for head in heads] == ["open", "running", "open"]


def test_an_absent_entrant_forfeits_after_the_stated_wait(world):
    ann = JsonClient.login(world, "ann")
    start(world, "ann", "bob", absent_wait_s=10)
    world.run(9)
    assert show(world)["head"]["status"] == "running"
    assert table(world) == [(1, "ann", 1), (2, "bob", 0)]
    assert ann.events("tournament") == [{"event": "tournament", "tournament": 1, "status": "finished", "rank": 1}]


def test_a_chess_protocol_player_keeps_its_place_when_it_comes_back(world):
    register(world, "ann", "t" * 33)
    bob = JsonClient.login(world, "bob", 1)
    start(world, "ann", "bob", game="chess", games_per_pairing=2)
    colours = set()
    for _ in range(2):
        ann = world.connect("chess")
        ann.send(b"ann#" + b"t" * 33 + b"\n")
        world.run(0.5)
        colours.add(ann.read().split()[0])
        bob.do("resign")
        world.run(3)
        assert ann.closed
    assert colours == {b"0", b"1"}
    assert table(world) == [(1, "ann", 2), (2, "bob", 0)]


def test_a_game_lost_to_a_hall_fault_is_played_again(world):
    world.start_gateway()
    world.run(0.5)
    JsonClient.login(world, "ann", 2), JsonClient.login(world, "bob", 2)
    start(world, "ann", "bob")
    lost = show(world)["matches"][0]["bouts"][0]["game"]
    for process in [world.with_role("gateway")[2], *world.with_role("referee")]:
        process.kill()
    world.start_referee()
    world.run(5)
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    world.run(40)
    assert bob.events("start")[0]["game"] != lost
    ann.do("resign")
    assert table(world) == [(1, "bob", 1), (2, "ann", 0)]


@pytest.mark.parametrize("seed", range(6))
def test_a_cheater_is_last_and_is_free_to_play_afterwards(seed):
    world = World.hall(seed, gateways=2)
    players = [JsonClient.login(world, "ann"), JsonClient.login(world, "bob", 1)]
    start(world, "ann", "bob", rules="strict", options={"move_timeout_s": 1})
    world.run(3)
    assert [bool(row["cheated"]) for row in show(world)["standings"]] == [False, True]
    assert players[0].do("play", opponent="bob")["game"]


def test_a_repeated_create_makes_one_tournament_even_after_a_restart(world):
    request = {"spec": {"game": "chess", "size": 4}, "nonce": "once"}
    first = world.organise("tournament.create", **request)
    restart_matchmaker(world)
    assert world.organise("tournament.create", **request) == first
    assert world.organise("tournaments", page=1)["total"] == 1


def test_a_token_replaces_its_older_connection_and_a_wrong_or_old_one_is_refused(world):
    assert (register(world, "Ann", "old"), register(world, "ann", "other")) == (["Ann"], [])
    first, stranger = JsonClient.login(world, "ann", token="old"), JsonClient.greet(world)
    assert stranger.error("login", name="ann", token="other") == "bad_token"
    second = JsonClient.login(world, "ANN", 1, token="old")
    assert first.closed and not second.closed
    register(world, "ann", "new", reissue=True)
    assert second.closed
    assert stranger.error("login", name="ann") == "name_taken"
    assert stranger.error("login", name="ann", token="old") == "bad_token"
    assert stranger.do("login", name="ann", token="new")["registered"]


def test_a_guest_cannot_keep_a_registered_name_that_it_took_while_the_database_was_down(world):
    register(world, "ann", "secret")
    world.database.is_up = False
    restart_matchmaker(world)
    impostor = JsonClient.login(world, "ann")
    assert impostor.error("tournament", tournament=1) == "unavailable"
    world.database.is_up = True
    world.run(2)
    assert impostor.closed
