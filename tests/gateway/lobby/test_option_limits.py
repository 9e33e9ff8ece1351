"""Nobody is seated in a game that it cannot be told of."""

import pytest

from gamehall_proto.errors import HallError
from gamehall_proto.tokens import house_token
from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.organiser import create, show, start
from tests.system.simulation.world import SECRET, World

FEN = "4k3/8/8/8/8/8/4P3/R3K3 w - - 0 1"
SMALL_ONLY = {"go": {"size": [5, 7]}}


def connect(world, protocol):
    """Ann, on a game's own protocol."""
    connection = world.connect(protocol)
    connection.send(b'"ann"\n' if protocol == "go" else b"ann\n")
    world.run(0.5)
    return connection


def last_words(world, name):
    return JsonClient.greet(world).do("connections", name=name)["connections"][0]["message"]


@pytest.mark.parametrize(
    ("game", "option", "value"),
    [
        ("chess", "fen", FEN),
        ("chess", "moves", "e2e4"),
        ("chess", "chess960", True),
        ("go", "komi", 6.5),
        ("go", "max_moves", 1),
    ],
)
def test_a_challenge_that_the_opponents_protocol_cannot_convey_is_refused(world, game, option, value):
    connect(world, game)
    bob = JsonClient.login(world, "bob", -1)
    refusal = bob.ask("play", opponent="ann", options={option: value})
    assert refusal["error"] == "bad_options"
    assert f"ann cannot play {game} with {option}={value}" in refusal["message"]
    bob.do("play", opponent="ann", options={"clock_s": 60})


def test_a_go_player_takes_any_size_and_the_halls_own_komi():
    world = World.hall(games={"go": {"komi": 6.5}})
    connect(world, "go")
    bob = JsonClient.login(world, "bob")
    bob.do("play", opponent="ann", options={"size": 5})
    assert bob.events("start")[0]["options"]["komi"] == 6.5


def test_a_numeric_player_is_kept_out_of_a_queue_that_starts_from_another_position():
    world = World.hall(games={"chess": {"fen": FEN}})
    bob = JsonClient.login(world, "bob", auto="chess")
    assert connect(world, "chess").read() == b"-1\n"
    assert bob.kinds() == ["wait"]
    assert f"ann cannot play chess with fen={FEN}" in last_words(world, "ann")


def test_a_text_player_is_told_the_options(world):
    ann = TextClient.login(world, "ann")
    JsonClient.login(world, "bob", -1).do("play", opponent="ann", game="go", options={"komi": 6.5})
    assert ann.events("start")[0]["Option"] == "size=9,komi=6.5,max_moves=1000"


def test_a_json_client_gets_only_the_games_that_it_said_it_can_take(world):
    ann, bob = JsonClient.login(world, "ann", only=SMALL_ONLY), JsonClient.login(world, "bob", -1)
    assert (
        bob.ask("play", opponent="ann", game="go")["message"]
        == "ann cannot play go with size=9: it can take only 5 or 7"
    )
    assert ann.error("play", opponent="bob", game="go") == ann.error("seek", game="go") == "bad_options"
    for client in (ann, bob):
        client.do("seek", game="go", options={"size": 7})
    assert ann.events("start")[0]["options"]["size"] == 7


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"only": SMALL_ONLY, "auto": "go"}, "bad_options"),
        ({"only": {"go": {"colour": [1]}}}, "bad_options"),
        ({"only": {"golf": {}}}, "not_found"),
        ({"only": {"go": {"size": []}}}, "bad_request"),
        ({"only": {"go": {"size": "usual"}}}, "bad_request"),
        ({"only": {"go": {"size": [9] * 2000}}}, "too_large"),
    ],
)
def test_a_login_with_limits_that_make_no_sense_is_refused(arguments, code):
    assert JsonClient.greet(World.hall()).error("login", name="ann", **arguments) == code


def test_a_house_player_fills_no_game_that_it_cannot_take():
    world = World.hall(lobby={"house_after_s": 1})
    for _ in range(2):
        JsonClient.login(world, "house", token=house_token(SECRET), games=["go"], only=SMALL_ONLY)
    ann = JsonClient.login(world, "ann", auto="go")
    world.run(3)
    assert ann.kinds() == ["wait"]
    with pytest.raises(HallError, match="no house players are free"):
        world.organise("demonstration", kind="go")
    ann.do("seek", game="go", options={"size": 5})
    world.run(3)
    assert ann.events("start")[0]["players"] == ["ann", "house"]


def test_a_tournament_neither_takes_nor_admits_a_player_who_could_not_be_told_of_it(world):
    connect(world, "chess")
    JsonClient.login(world, "eve").do("play", opponent="ann")
    with pytest.raises(HallError, match="ann cannot play chess with fen="):
        create(world, "ann", "bob", game="chess", options={"fen": FEN})
    number = create(world, "bob", "cat", game="chess", options={"fen": FEN})
    with pytest.raises(HallError, match="ann cannot play chess with fen="):
        world.organise("tournament.admit", tournament=number, name="ann")


def test_a_real_time_tournament_does_not_take_a_text_player(world):
    TextClient.login(world, "ann")
    with pytest.raises(HallError, match="ann cannot play battle"):
        create(world, "ann", "bob", game="battle")


def test_a_tournament_does_not_start_with_a_default_player_that_cannot_play_it(world):
    create(world, "ann", game="go", rules="strict", default_player="house")
    JsonClient.login(world, "house", token=house_token(SECRET), games=["go"], only=SMALL_ONLY)
    with pytest.raises(HallError, match="house cannot play go with size=9"):
        world.organise("tournament.start", tournament=1)


def test_an_entrant_who_comes_later_is_told_why_and_can_come_back_on_another_protocol(world):
    start(world, "ann", "bob", game="chess", options={"fen": FEN})
    JsonClient.login(world, "bob")
    assert connect(world, "chess").read() == b"-1\n"
    assert last_words(world, "ann").startswith("tournament 1: ann cannot play chess with fen=")
    ann = JsonClient.login(world, "ann")
    world.run(1)
    assert ann.events("start")[0]["options"]["fen"] == FEN


def test_a_tournament_for_whoever_comes_does_not_enter_one_who_cannot_play_it(world):
    create(world, game="go", size=2, options={"komi": 6.5})
    assert connect(world, "go").closed
    assert "the hall's setting go.komi=0" in last_words(world, "ann")
    assert show(world)["head"]["entrants"] == []


@pytest.mark.parametrize(
    ("fen", "objection"),
    [
        ("r3k2r/8/8/8/8/8/8/R3K2R w Qk - 0 1", "lost_castling_rights=Kq"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 3", "en_passant_square=d6"),
        ("4k3/8/8/3p4/8/8/8/R3K3 w Q d6 0 3", ""),
        ("r2k4/8/8/8/8/8/8/1R2K3 b - - 0 1", ""),
    ],
)
def test_a_client_can_limit_what_follows_from_an_option(world, fen, objection):
    JsonClient.login(world, "ann", only={"chess": {"lost_castling_rights": ["none"], "en_passant_square": ["none"]}})
    answer = JsonClient.login(world, "bob", -1).ask("play", opponent="ann", game="chess", options={"fen": fen})
    assert answer["ok"] == (not objection)
    assert objection in answer.get("message", "")
