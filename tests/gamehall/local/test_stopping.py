"""What a stop of `serve` does for the results that clients were told."""

import signal
import sqlite3
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from tests.support.halls import PATIENCE_S, Client, wait_until


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(halls, tmp_path):
    return lambda settings={}: halls.serve({"data_dir": tmp_path, **settings})


def start_game(stack, hall):
    players = [Client(stack, hall) for _ in "ab"]
    for player in players:
        player.tell("seek", game="tictactoe")
    for player in players:
        player.next("start")
    return players


def end_game(players):
    """Returns its number."""
    players[0].tell("resign")
    [game] = {player.next("end", void=False)["game"] for player in players}
    return game


def stored(data_dir):
    with closing(sqlite3.connect(data_dir / "record.sqlite")) as database:
        return [game for (game,) in database.execute("SELECT id FROM games")]


def test_a_signal_to_every_process_at_once_is_a_stop_like_any_other(serve, stack, tmp_path):
    hall = serve()
    players = start_game(stack, hall)
    everyone = sorted(hall.processes(), key=lambda process: process.pid)
    game = end_game(players)

    for process in everyone:
        with suppress(psutil.NoSuchProcess):
            process.terminate()

    assert all(player.next("bye") for player in players)
    assert hall.supervisor.wait(PATIENCE_S) == 0
    assert stored(tmp_path) == [game]
    assert "ERROR" not in hall.log


def test_a_frozen_matchmaker_is_woken_to_store_the_last_results(serve, stack, tmp_path):
    hall = serve()
    players = start_game(stack, hall)
    hall.processes("matchmaker")[0].suspend()
    game = end_game(players)

    assert hall.stop() == 0

    assert stored(tmp_path) == [game]


def hurry_with_a_result_unstored(serve, stack, settings):
    """Returns the hall, which has exited, and the game. Only the second signal can end its wait for the database."""
    hall = serve({"bus.drain_s": 10 * PATIENCE_S, "record.timeout_s": 10 * PATIENCE_S, **settings})
    players = start_game(stack, hall)
    hall.processes("recorder")[0].suspend()
    game = end_game(players)
    hall.supervisor.terminate()
    players[0].next("bye")
    hall.stop(signal.SIGINT)
    return hall, game


def test_a_second_signal_leaves_the_results_on_disk_for_the_next_start(serve, stack, tmp_path):
    hall, game = hurry_with_a_result_unstored(serve, stack, {})
    assert hall.supervisor.returncode == 0
    assert hall.processes() == []

    serve()
    wait_until(lambda: stored(tmp_path) == [game], "the game to be stored")


def test_a_stop_that_loses_a_result_says_so_and_fails(serve, stack, tmp_path):
    (tmp_path / "file").touch()
    hall, game = hurry_with_a_result_unstored(serve, stack, {"record.spool_dir": tmp_path / "file/spool"})

    assert hall.supervisor.returncode == 1
    assert f"not stored: games {game}" in hall.log
    assert "results may be lost" in hall.log.splitlines()[-1]
    assert "Traceback" not in hall.log
