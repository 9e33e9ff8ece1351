import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import psutil
import pytest

from gamehall_bus.config.settings import Settings
from gamehall_games.contract import GameFault
from gamehall_games.renderer import read_renderer
from gamehall_games.tictactoe import TicTacToe
from gamehall_proto.journal_pb2 import Opening, Seat
from gamehall_referee.plugin_host import PluginHost, _Proxy
from tests.system.limits.sides import limits

MIB = 1 << 20
OPENING = Opening(kind="hoarder", rules_version=1, options="{}", seats=[Seat()])


@pytest.fixture
def plugin_host(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("hoarder.py"), tmp_path)
    (info := tmp_path / "hoarder-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: hoarder\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gamehall.games]\nhoarder = hoarder:Hoarder\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("gamehall_referee.plugin_host.plug_in_names", lambda: ["hoarder"])
    with closing(PluginHost(Settings(plug_in_timeout_s=30), lambda: None)) as plugin_host:
        yield plugin_host


def test_plug_in_games_share_2_gib_and_only_the_one_that_asks_for_more_ends(plugin_host):
    first, second, third = (plugin_host.set_up(OPENING)[0] for _ in range(3))
    room = 2048 * MIB - psutil.Process(plugin_host._workers[0].process.pid).memory_info().data
    first.apply(0, room - 16 * MIB)
    with pytest.raises(GameFault, match="MemoryError"):
        second.apply(0, 32 * MIB)
    third.apply(0, MIB)
    assert (first.view(0), third.view(0)) == (room - 16 * MIB, MIB)


def endless_game(tick_ms=0):
    """The referee's stand-in, without the cost of a worker."""
    game = _Proxy(SimpleNamespace(run=lambda *_: (None, [0], None)), 0, OPENING)
    game.call("_set_up", b"")
    game.tick_ms = tick_ms
    return game


def actions_that_end_nothing(_folder, count):
    game = endless_game()
    for _ in range(count):
        game.apply(0, 1)


def kib_of_actions(_folder, size):
    endless_game().apply(0, "x" * (size << 10))


def seconds_of_ticks(_folder, count):
    game = endless_game(tick_ms=1000)
    for _ in range(count):
        game.tick()


def renderer(folder, size):
    (folder / "board.js").write_text("export default".ljust(size))
    drawn = type("Drawn", (TicTacToe,), {"renderer": "board.js"})
    with patch("inspect.getfile", return_value=folder / "drawn.py"):
        assert len(read_renderer(drawn)) == size


@limits(
    (actions_that_end_nothing, 20_000 - 1, "within 20000 actions"),
    (kib_of_actions, 8 * 1024 - 1, "or 8 MiB"),
    (seconds_of_ticks, 2 * 3600, "within 7200 s"),
    (renderer, 512 << 10, "more than 524288 bytes"),
)
def test_a_plug_in_may_reach_a_limit_and_not_pass_it(tmp_path, attempt, limit, cause):
    """The last action that is allowed has to end the game."""
    attempt(tmp_path, limit)
    with pytest.raises(GameFault, match=cause):
        attempt(tmp_path, limit + 1)
