import subprocess
import sys
from contextlib import closing
from importlib.metadata import PackageNotFoundError
from random import Random

import pytest

from gamehall.options.settings import read_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_games import openspiel
from gamehall_games.game import Game
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Seat
from gamehall_referee.plugin_host import PluginHost
from tests.games.openspiel.playing import start


def catalog_of(*assignments):
    return Catalog(read_settings(None, list(assignments)), Random(1))


def test_hall_hosts_only_the_games_that_are_named():
    catalog = catalog_of("extra_games=openspiel.hearts, OpenSpiel.Nim", "openspiel.pig.winscore=5")
    assert [kind for kind in catalog.rules if "." in kind] == ["openspiel.hearts", "openspiel.nim"]
    with pytest.raises(HallError, match=r"openspiel\.nim\.pile_sizes") as refusal:
        catalog.terms("openspiel.nim", {"pile_sizes": "9999999999"})
    assert refusal.value.code == "bad_options"
    with pytest.raises(HallError, match="its setting extra_games must name it"):
        catalog.terms("openspiel.pig")


def test_options_come_from_the_file_the_environment_and_the_command_line(tmp_path, monkeypatch):
    (file := tmp_path / "hall.toml").write_text("[openspiel.mnk]\nk = 3\nm = 3\n[openspiel.nim]\nis_misere = false")
    monkeypatch.setenv("GAMEHALL_EXTRA_GAMES", "openspiel.mnk,openspiel.nim")
    monkeypatch.setenv("GAMEHALL_OPENSPIEL__MNK__M", "4")
    settings = read_settings(file, ["openspiel.mnk.n=5"])
    assert settings.extra_games == ["openspiel.mnk", "openspiel.nim"]
    assert settings.games == {"openspiel.mnk": {"k": 3, "m": 4, "n": 5}, "openspiel.nim": {"is_misere": False}}


@pytest.mark.parametrize(
    ("assignment", "reason"),
    [
        ("extra_games=hearts", "there is no game called 'hearts', only .*openspiel.NAME"),
        ("extra_games=openspiel.harts", "did you mean openspiel.hearts"),
        ("extra_games=openspiel.tarok", "openspiel.tarok cannot be played: it draws its own random numbers"),
        ("extra_games=openspiel.blackjack", "a game for one player"),
        ("extra_games=openspiel.efg_game", "made from another game or from a file"),
        ("extra_games=openspiel.repeated_leduc_poker", "cards of players who have folded"),
        ("openspiel.harts.pass_cards=no", "did you mean openspiel.hearts"),
        ("openspiel.hearts.pass=no", "did you mean 'openspiel.hearts.pass_cards'"),
        ("openspiel.go.board_size=99", "wrong setting openspiel.go.board_size='99'"),
    ],
)
def test_wrong_setting_is_refused_with_the_reason(assignment, reason):
    with pytest.raises(StartupError, match=reason):
        read_settings(None, [assignment])


def absent(name):
    raise PackageNotFoundError(name)


@pytest.mark.parametrize(("version", "reason"), [(absent, "is not installed"), (lambda _: "1.6", "1.6 is installed")])
def test_hall_without_the_right_extra_says_how_to_get_it(monkeypatch, version, reason):
    monkeypatch.setattr(openspiel, "version", version)
    with pytest.raises(StartupError, match=rf"{reason}; run pip install 'gamehall\[openspiel\]'"):
        read_settings(None, ["extra_games=openspiel.hearts"])


def test_hall_that_names_none_imports_none_of_it():
    program = """
import random, sys
from gamehall.options.settings import read_settings
from gamehall_matchmaker.games.catalog import Catalog
import gamehall_gateway.gateway, gamehall_matchmaker.process, gamehall_referee.plugin_host, gamehall_referee.referee
Catalog(read_settings(None, ["corral.size=9"]), random.Random())
print([name for name in sys.modules if "spiel" in name])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_referee_plays_in_its_worker_even_if_only_the_matchmaker_names_the_game():
    catalog = catalog_of("extra_games=openspiel.hearts")
    opening = catalog.opening(catalog.terms("openspiel.hearts"))
    opening.seats.extend([Seat()] * 4)
    with closing(PluginHost(Settings(), lambda: None)) as host:
        game, _ = host.set_up(opening)
        assert not isinstance(game, Game)
        assert game.view(2) == start("hearts", seed=opening.seed).view(2)
