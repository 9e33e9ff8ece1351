"""What `games show` and `games log` say about a game's programs."""

import pytest

from gamehall_proto.journal import LEAVE, parting
from tests.support.journals import program_run, result
from tests.support.lobby_clients import JsonClient
from tests.support.stored_games import run
from tests.system.simulation.world import World

USED = "used 1.250 s of CPU time, and at most 3.0 MB of memory"


def ending(record, game=1):
    shown = run(record, "games", "show", game).stdout
    return shown[shown.index("Result: ") :].splitlines()


def forfeited(reason):
    return result(1, moves=[], last=(LEAVE, 0, parting("protocol_error", reason)))


@pytest.fixture
def refused(sqlite):
    """The number of a game that ann gave up after a refused move."""
    world = World.hall(referees=1, gateways=1)
    ann, _ = (JsonClient.login(world, name) for name in ("ann", "bob"))
    game = ann.do("play", opponent="bob")["game"]
    assert ann.error("move", action=99, position=1).endswith("_action")
    ann.do("resign", reason="the program chose a cell off the board", fault=True)
    world.run(2)
    sqlite.store(*world.database.results.values())
    return game


def test_a_forfeit_after_a_refusal_shows_the_move_and_gives_its_reason_once(sqlite, refused):
    assert ending(sqlite, refused) == [
        "Result: bob won (ann forfeited: the program chose a cell off the board)",
        "The last move of ann was refused: 99",
    ]


def test_the_refused_move_the_fault_and_the_losers_log_are_in_one_place(sqlite, refused):
    log = "trying 99\r\n[gamehall 10:00:00] the program chose a cell off the board\n"
    runs = [program_run(refused, "ann", log, fault="chose a cell off the board"), program_run(refused, "bob", "mine")]
    sqlite.store(runs=runs)
    assert ending(sqlite, refused) == [
        "Result: bob won (ann forfeited)",
        "The last move of ann was refused: 99",
        "The program of ann chose a cell off the board",
        f"ann {USED}",
        f"bob {USED}",
        "The log of ann:",
        "    trying 99",
    ]


def test_a_broken_limit_is_told_once_and_in_full_though_the_reason_was_cut_short(sqlite):
    limit = "used more than 1,024 MB of memory"
    sqlite.store(forfeited(f"the program {limit}"[:30]), runs=[program_run(1, "Ann", broken_limit=limit)])
    expected = ["Result: Bob won (Ann forfeited)", f"The program of Ann {limit}", f"Ann {USED}", "Ann logged nothing"]
    assert ending(sqlite) == expected


def test_a_reason_that_the_report_lacks_is_kept(sqlite):
    sqlite.store(forfeited("it was bored"), runs=[program_run(1, "Ann", fault="exited with status 1")])
    assert ending(sqlite)[:2] == [
        "Result: Bob won (Ann forfeited: it was bored)",
        "The program of Ann exited with status 1",
    ]


def test_show_has_the_end_of_a_log_and_log_has_all_of_it_with_nothing_for_a_terminal_to_obey(sqlite):
    log = "".join(f"line\t{number}\n" for number in range(50)) + "x" * 400 + "\n\x1b[2J\0\r\x9b"
    sqlite.store(result(1), runs=[program_run(1, "Ann", log, fault="said \x1b]0;hi\a\nResult")])
    shown = ending(sqlite)
    assert shown[1] == r"The program of Ann said \x1b]0;hi\x07\nResult"
    assert shown[-21].startswith("The last 20 lines of the log of Ann")
    assert (shown[-20], *shown[-2:]) == ("    line    32", f"    {'x' * 300}...", r"    \x1b[2J\x00\r\x9b")
    whole = run(sqlite, "games", "log", 1, "--as", "ANN").stdout
    assert whole == log.rpartition("\n")[0] + "\n" + r"\x1b[2J\x00\r\x9b" + "\n"
    assert "game 1 has no log of Bob, only of Ann" in run(sqlite, "games", "log", 1, "--as", "Bob").stderr


def test_a_program_that_left_a_game_that_went_on_is_explained_too(sqlite):
    world = World.hall(referees=1, gateways=1)
    players = [JsonClient.login(world, name) for name in ("ann", "bob", "cy")]
    for player in players:
        player.do("seek", game="battle", options={"start_after": 2, "width": 16, "height": 16})
    world.run(4)
    players[0].do("resign", reason="the program exited", fault=True)
    players[1].do("resign")
    world.run(2)
    [(game, stored)] = world.database.results.items()
    sqlite.store(stored, runs=[program_run(game, "ann", "bye", fault="exited")])
    assert ending(sqlite, game)[2:] == [
        "ann was out early: protocol_error",
        "The program of ann exited",
        f"ann {USED}",
        "The log of ann:",
        "    bye",
    ]
