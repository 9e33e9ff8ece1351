"""The operator chooses the hall's games. The others cannot start, and lose nothing that they had."""

import pytest

from gamehall.options.settings import hosting_only, read_settings
from gamehall_bus.errors import StartupError
from tests.support.arenas import SimulatedArena, refused, run_until
from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.matches import SimulatedMatch
from tests.support.organiser import create, restart_matchmaker, show, start, table
from tests.system.simulation.world import World

NOT_HOSTED = "the hall does not host tictactoe, only go, chess"


def settings_of(*assignments):
    return read_settings(None, list(assignments))


def hall_of(*assignments):
    return World.hall(**dict(settings_of(*assignments)))


def host(world, *games):
    world.settings = world.settings.model_copy(update={"hosted_games": list(games)})
    restart_matchmaker(world)


@pytest.mark.parametrize(
    ("assignments", "games"),
    [
        (["hosted_games=Go, chess,go"], ["go", "chess"]),
        (['hosted_games=["corral"]', "extra_games=chess"], ["corral", "chess"]),
        (["hosted_games=openspiel.nim,go", "extra_games=openspiel.pig"], ["openspiel.nim", "go", "openspiel.pig"]),
    ],
)
def test_clients_are_told_the_chosen_games_in_the_chosen_order(assignments, games):
    assert list(JsonClient.greet(hall_of(*assignments)).do("rules")["games"]) == games


@pytest.mark.parametrize(
    ("assignments", "cause"),
    [
        (["hosted_games=go,chses"], "hosted_games: there is no game called 'chses', only battle, chess, corral, go"),
        (["hosted_games=go,chess", "lobby.default_game=tictactoe"], f"lobby.default_game: {NOT_HOSTED}"),
    ],
)
def test_a_wrong_choice_stops_the_hall_from_starting(assignments, cause):
    with pytest.raises(StartupError, match=cause):
        settings_of(*assignments)


def test_only_the_ports_that_can_play_a_hosted_game_are_open():
    assert list(settings_of("hosted_games=go", "ports.chess=9000").open_ports()) == ["web", "text", "go", "json_lines"]


def test_a_command_for_one_game_hosts_it_whatever_the_settings_choose():
    settings = hosting_only(settings_of("hosted_games=go", "lobby.default_game=go"), "corral")
    assert (settings.hosted_games, settings.lobby.default_game) == (["corral"], "corral")
    assert "corral" in settings.open_ports()


def test_a_login_that_names_no_game_gets_the_first_that_is_played_in_turns():
    world = hall_of("hosted_games=battle,go,chess")
    TextClient.login(world, "ann AUTO"), TextClient.login(world, "bob AUTO")
    world.run(0.5)
    assert [game["kind"] for game in world.ask("", "live")["games"]] == ["go"]


def test_every_way_to_start_a_game_that_is_left_out_is_refused_with_the_cause():
    world = hall_of("hosted_games=go,chess")
    ann, _bob, newcomer = JsonClient.login(world, "ann"), JsonClient.login(world, "bob"), JsonClient.greet(world)
    refusals = [
        ann.ask("seek", game="tictactoe"),
        ann.ask("play", opponent="bob", game="tictactoe"),
        newcomer.ask("login", auto="tictactoe"),
        newcomer.ask("login", games=["tictactoe"]),
    ]
    assert [each["message"] for each in refusals] == [NOT_HOSTED] * 4
    assert "does not host battle" in ann.ask("seek", game="battle")["message"]
    assert "does not host corral" in newcomer.ask("switch", protocol="corral", name="cat")["message"]
    for topic, arguments in {
        "demonstration": {"kind": "tictactoe"},
        "tournament.create": {"spec": {"game": "tictactoe", "roster": ["ann", "bob"]}},
        "arena.create": {"spec": {"game": "tictactoe"}, "roster": []},
    }.items():
        with refused("not_found", NOT_HOSTED):
            world.organise(topic, **arguments)


def test_a_client_of_several_games_plays_those_that_are_hosted_but_may_not_misspell_one():
    world = hall_of("hosted_games=go,chess")
    ann = JsonClient.login(world, "ann", games=["tictactoe", "go"], only={"corral": {"size": [8]}})
    assert [each["games"] for each in ann.do("who")["players"]] == [["go"]]
    assert JsonClient.greet(world).error("login", games=["og", "go"]) == "not_found"


def test_a_game_that_is_left_out_keeps_its_appearance():
    usual, chosen = World.hall(), hall_of("hosted_games=go")
    assert chosen.ask("", "kinds")["chess"] == usual.ask("", "kinds")["chess"] | {"hosted": False}
    assert chosen.ask("", "emblem", kind="chess") == usual.ask("", "emblem", kind="chess")


def test_so_does_a_game_of_a_family_that_was_hosted_earlier():
    world = hall_of("extra_games=openspiel.hearts")
    hearts = world.ask("", "kinds")["openspiel.hearts"]
    world.settings = settings_of()
    restart_matchmaker(world)
    assert world.ask("", "kinds")["openspiel.hearts"] == hearts | {"hosted": False}
    with refused("not_found", "does not host openspiel.hearts"):
        world.ask("", "demonstration", kind="openspiel.hearts")


def test_a_tournament_waits_for_its_game_and_then_goes_on_from_where_it_was():
    world = World.hall()
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    start(world, "ann", "bob", games_per_pairing=2, absent_wait_s=10)
    create(world, "cat", "dan")
    world.organise("tournament.pause", tournament=1)
    bob.do("resign")
    world.organise("tournament.resume", tournament=1)
    world.run(0.5)
    host(world, "go", "chess")
    before = show(world)
    bob.do("resign")
    world.run(60)
    assert show(world) == before
    assert (before["head"]["status"], NOT_HOSTED in before["head"]["waiting_for"]) == ("running", True)
    with refused("not_found", NOT_HOSTED):
        world.organise("tournament.start", tournament=2)

    host(world)
    assert table(world) == [(1, "ann", 2), (2, "bob", 0)]
    assert len(ann.events("start")) == 2
    assert [show(world, number)["head"]["waiting_for"] for number in (1, 2)] == ["", ""]


def test_a_match_that_is_cancelled_while_it_waits_has_its_programs_erased():
    match = SimulatedMatch(slots=0)
    run_until(match.world, lambda: match.report().head.programs and match.world.database.match_programs)
    match.feeder.is_stopped = True
    match.world.run(20)  # Until its last request has been answered.
    host(match.world, "go")
    match.organise("tournament.cancel")
    assert not match.world.database.match_programs


def test_an_arena_waits_for_its_game_and_keeps_what_is_handed_in_meanwhile():
    arena = SimulatedArena()
    arena.hand_in("ann", "first"), arena.hand_in("bob", "last")
    ladder = arena.settle().ladder
    host(arena.world, "go", "chess")
    assert arena.report().ladder == ladder
    arena.submit("bob", "first")
    arena.world.run(20)
    assert (NOT_HOSTED in arena.report().waiting_for, arena.version("bob", 2).status) == (True, "waiting")
    with refused("not_found", NOT_HOSTED):
        arena.ask("ann", "arena.challenge", opponent="bob")

    host(arena.world)
    arena.until(lambda: arena.version("bob", 2).status == "accepted")
