import json
from contextlib import closing

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_games.contract import GameFault
from gamehall_games.real_time_play import start_play
from gamehall_proto.journal import HEADER, MOVE
from gamehall_proto.journal_pb2 import Ending, Opening, Seat
from gamehall_referee.plugin_host import PluginHost
from tests.support.journals import noted


@pytest.fixture
def set_up(installed):
    with closing(PluginHost(Settings(plug_in_timeout_s=30), lambda: None)) as plugin_host:
        yield lambda kind: plugin_host.set_up(Opening(kind=kind, rules_version=1, options="{}", seats=[Seat()]))[0]


def test_a_game_that_never_ends_is_stopped(set_up):
    game = set_up("faulty")
    with pytest.raises(GameFault, match="did not end within"):
        for _ in range(1100):
            game.apply(0, "x" * 8000)


def test_a_game_may_not_be_over_before_it_begins(set_up):
    with pytest.raises(GameFault, match="before anybody has acted"):
        set_up("stillborn")


def test_a_plug_in_that_a_referee_cannot_import_harms_no_other(set_up):
    game = set_up("faulty")
    with pytest.raises(GameFault, match="No module named"):
        set_up("unimportable")
    assert game.view(0) == 0


def test_a_real_time_game_outlives_its_worker_and_is_limited_by_time_and_not_by_actions(installed, monkeypatch):
    monkeypatch.setattr("gamehall_referee.plugin_host.plug_in_names", lambda: ["battle"])
    monkeypatch.setattr("gamehall_referee.plugin_host.MAX_ACTIONS", 5)
    monkeypatch.setattr("gamehall_referee.plugin_host.MAX_REAL_TIME_S", 1)
    with closing(PluginHost(Settings(plug_in_timeout_s=30), lambda: None)) as plugin_host:
        game, _ = plugin_host.set_up(Opening(kind="battle", rules_version=1, options="{}", seats=[Seat()]))
        for _ in range(10):
            game.tick()
        game.snapshot()
        game.changes(0)
        view = game.view(0)
        plugin_host._replace_worker()
        assert (len(game.record), game.view(0)) == (2, view)
        with pytest.raises(GameFault, match="did not end within 1 s"):
            game.tick()


def test_a_game_outlives_the_deaths_of_its_worker_and_the_spare(installed):
    with closing(PluginHost(Settings(plug_in_timeout_s=30), lambda: None)) as plugin_host:
        game, _ = plugin_host.set_up(Opening(kind="faulty", rules_version=1, options="{}", seats=[Seat()]))
        for worker in plugin_host._workers:
            worker.process.kill()
            worker.process.wait()
        assert game.view(0) == 0


def test_a_plug_in_is_adjudicated_and_stays_so_in_another_worker(monkeypatch):
    monkeypatch.setattr("gamehall_referee.plugin_host.plug_in_names", lambda: ["tictactoe"])
    opening = Opening(kind="tictactoe", rules_version=1, options="{}", seats=[Seat(), Seat()], match={"draw_moves": 1})
    with closing(PluginHost(Settings(plug_in_timeout_s=30), lambda: None)) as plugin_host:
        play = start_play(opening, plugin_host.set_up)
        prompted = [play.apply(HEADER.pack(MOVE, seat, 1, 0) + noted(seat + 1, {"score": 0})) for seat in (0, 1)]
        plugin_host._workers[0].process.kill()
        plugin_host._workers[0].process.wait()
        assert (prompted, json.loads(play.state(0))["to_act"]) == ([(1,), ()], [])
        assert Ending.FromString(play.ending()).reason == "adjudication"
