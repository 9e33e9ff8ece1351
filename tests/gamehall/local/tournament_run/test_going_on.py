"""The same command on the same data folder goes on with a run that was interrupted."""

import os
import signal

import pytest

from tests.gamehall.local.tournament_run.runs import outcome, processes_of, running, standings, stored_games, web_port
from tests.support.halls import PATIENCE_S, gamehall, wait_until

BOT = """
import json, sys, time
for line in sys.stdin:
    turn = json.loads(line)
    if {stalls} and turn["players"][turn["seat"]] == "bob" and turn["seat"] == 0:
        print("stalling", file=sys.stderr, flush=True)
        time.sleep(100)
    print(turn["legal"][0], flush=True)
"""
FLAGS = ("--game", "tictactoe", "--games-per-pairing", 2, "--rules", "strict", "--data-dir", "kept")


def hand_in(folder, *, stalls):
    (folder / "roster.csv").write_text("ann\nbob\n")
    for name in ("ann", "bob"):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "bot.py").write_text(BOT.format(stalls=stalls))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_game_that_was_cut_short_is_played_again_and_the_others_are_not(tmp_path, number):
    hand_in(tmp_path, stalls=True)
    log = tmp_path / "kept/output/02-bob.log"
    with running(tmp_path, *FLAGS) as run:
        wait_until(lambda: log.exists() and "stalling" in log.read_text(), "the second game")
        os.kill(run.pid, number)
        _, news = run.communicate(timeout=PATIENCE_S)
        wait_until(lambda: not processes_of(tmp_path), "every process to end")
    assert number == signal.SIGKILL or "give the same command with --data-dir kept" in news

    hand_in(tmp_path, stalls=False)
    with running(tmp_path, *FLAGS) as run:
        table, news = outcome(run)
    assert standings(table) == [("1", "ann", "1"), ("1", "bob", "1")]
    assert "Going on with the tournament" in news
    counting = [game for game in stored_games(tmp_path / "kept") if not game["ruling"]]
    assert [game["reason"] for game in counting] == ["three_in_a_row"] * 2
    first, second = counting
    assert (first["seed"], first["players"]) == (second["seed"], second["players"][::-1])
    assert not list((tmp_path / "kept").rglob("bot.py"))

    with running(tmp_path, *FLAGS, "--move-timeout", 7) as run:
        assert "holds a tournament with other options of the game" in run.communicate(timeout=PATIENCE_S)[1]


def test_an_entrant_who_is_removed_during_a_run_holds_nobody_up(tmp_path):
    hand_in(tmp_path, stalls=True)
    log = tmp_path / "kept/output/02-bob.log"
    with running(tmp_path, "--game", "tictactoe", "--games-per-pairing", 4, "--data-dir", "kept") as run:
        port = web_port(run)
        wait_until(lambda: log.exists() and "stalling" in log.read_text(), "a game in which bob stalls")
        gamehall("players", "remove", "bob", "--port", port, "--data-dir", tmp_path / "kept")
        table, _ = outcome(run)
    assert standings(table)[0] == ("1", "ann", "4")
