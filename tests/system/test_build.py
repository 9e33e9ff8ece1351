"""The installed build as a whole. CI runs these on the compiled wheel, whose modules check types at run time."""

import subprocess
import sys
import tomllib
from contextlib import ExitStack, closing

from gamehall_games import catalog
from tests.support.builds import IS_COMPILED
from tests.support.halls import ROOT, Client, gamehall
from tests.system.failover.nodes import joining
from tests.system.failover.players import BOARD, Duel, Guest

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
LISTED = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]["modules"]
PRINT_LOADERS = """
import importlib, sys
for name in sys.argv[1:]:
    print(type(importlib.import_module(name.removesuffix(".__init__")).__spec__.loader).__name__)
"""


def test_the_listed_modules_are_extension_modules_in_the_compiled_build_alone():
    loaders = subprocess.check_output([sys.executable, "-P", "-c", PRINT_LOADERS, *LISTED], text=True).split()
    wanted = "ExtensionFileLoader" if IS_COMPILED else "SourceFileLoader"
    assert dict(zip(LISTED, loaders, strict=True)) == dict.fromkeys(LISTED, wanted)


def test_the_version_says_which_build_runs():
    assert f"({'compiled' if IS_COMPILED else 'interpreted'}, Python 3." in gamehall("--version").stdout


def take_turns(players):
    for player in players:
        player.move()


def take_ticks(players):
    for player in players:
        while "view" not in player.next("state"):  # It comes at the start, and again from a new referee.
            pass
        player.tell("move", action=["mouse", 1, 1])
        assert player.next("state")["changes"]


def test_a_game_of_each_built_in_kind_outlives_its_referee(halls):
    hall = halls.serve({**BOARD, "corral.move_timeout_s": 0, "battle.start_after": 0})
    with ExitStack() as stack:
        corral = Duel(*(stack.enter_context(closing(Guest(hall.port()))) for _ in range(2)))
        assert corral.move()
        games = []
        for kind in sorted(PROJECT["project"]["entry-points"]["gamehall.games"].keys() - {"corral"}):
            players = [Client(stack, hall) for _ in range(2)]
            for player in players:
                player.tell("seek", game=kind)
            players.sort(key=lambda player: player.next("start")["seat"])
            play = take_ticks if catalog.load_game(kind).tick_ms else take_turns
            play(players)
            games.append((play, players))

        with joining(hall, "referee"):
            hall.processes("referee")[0].kill()

        corral.finish()
        for play, (first, second) in games:
            play([first, second])
            first.tell("resign")
            end = second.next("end")
            assert (end["result"], end["reason"]) == ("win", "resigned")
    assert "Traceback" not in hall.log
