"""`tournament run` at tables. In Kuhn poker the first seat moves first, and everybody has it once."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from gamehall_proto.runs import MAX_LOG_CHARACTERS
from tests.gamehall.local.tournament_run.runs import (
    outcome,
    processes_of,
    running,
    standings,
    stored_games,
    write_roster,
)
from tests.support.halls import PATIENCE_S, wait_until

FLAGS = ("--game", "openspiel.kuhn_poker", "--data-dir", "kept")
MOVE_TIMEOUT_S = 3
HABITS = {"ann": "", "bob": "", "crasher": "crashes", "glutton": "swells", "sleeper": "sleeps", "thinker": "ponders"}
CAUSES = {"crasher": "crashed (Killed)", "glutton": "used more than 64 MB of memory", "sleeper": "hung"}


def player(protocol, *habits):
    return protocol, "python3", "-S", "at_a_table.py", protocol, *habits


def hand_in(folder, programs):
    shutil.copy(Path(__file__).with_name("at_a_table.py"), folder)
    write_roster(folder, programs)


def failures(game):
    return {run["name"]: failure for run in game["runs"] if (failure := run["broken_limit"] or run["fault"])}


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Six stdio programs on at most two cores."""
    folder = tmp_path_factory.mktemp("six")
    hand_in(folder, {name: player("stdio", habit) for name, habit in HABITS.items()})
    two_cores = ("taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2])))
    flags = (*FLAGS, "--seats", 6, "--memory", 64, "--move-timeout", MOVE_TIMEOUT_S)
    with running(folder, *flags, prefix=two_cores) as run:
        _, news = outcome(run)
    return news, {game["players"][0]: game for game in stored_games(folder / "kept")}


@pytest.mark.parametrize("name", CAUSES)
def test_a_program_that_fails_forfeits_alone_is_named_with_the_cause_and_plays_the_other_games(crowded, name):
    news, games = crowded
    assert (games[name]["reason"], games[name]["places"][0]) == ("game_over", 6)
    assert [first for first, game in games.items() if name in failures(game)] == [name]
    assert list(failures(games[name])) == [name]
    assert f"In game {games[name]['game']}, the program of {name} {CAUSES[name]}" in news


def test_a_program_on_a_shared_core_cannot_use_it_while_another_is_to_move(crowded):
    news, games = crowded
    [thinker] = [run for run in games["sleeper"]["runs"] if run["name"] == "thinker"]
    assert thinker["cpu_ms"] < 1000 * MOVE_TIMEOUT_S / 4
    assert "Each is paused between its turns" in news


def test_six_full_logs_are_all_stored(crowded):
    _, games = crowded
    assert [len(run["log"]) > 0.99 * MAX_LOG_CHARACTERS for run in games["ann"]["runs"]] == [True] * 6


def test_sandboxed_stdio_programs_get_one_seed(crowded):
    _, games = crowded
    assert (len(games), len({game["seed"] for game in games.values()})) == (6, 1)


def test_the_house_sits_in_for_programs_that_cannot_come_and_a_table_with_a_client_gets_new_seeds(tmp_path):
    connect = "import socket; hall = socket.create_connection(('{host}', {port})); hall.send(b'HELP\\n'); hall.recv(1)"
    programs = {
        "ann": player("stdio"),
        "crasher": player("json", "crashes"),
        "leaver": ("text", "python3", "-S", "-c", connect),
        "ghost": ("",),
    }
    hand_in(tmp_path, programs)
    with running(tmp_path, *FLAGS, "--seats", 4, "--absent-wait", 600) as run:
        table, news = outcome(run)
    games = stored_games(tmp_path / "kept")
    assert standings(table)[2:] == [("3", "leaver", "0"), ("3", "ghost", "0")]
    assert [sorted(run["name"] for run in game["runs"]) for game in games] == [["ann", "crasher"]] * 4
    assert [(game["players"][0], failures(game)) for game in games if failures(game)] == [
        ("crasher", {"crasher": "crashed (Killed)"})
    ]
    assert "In round 1, the program of leaver exited with status 0" in news
    assert len({game["seed"] for game in games}) == 4


def test_a_run_that_is_killed_blames_nobody_and_without_a_sandbox_no_seed_is_shared(tmp_path):
    hand_in(tmp_path, {"ann": player("stdio"), "bob": player("stdio", "sleeps")})
    flags = (*FLAGS, "--seats", 3, "--no-sandbox")
    with running(tmp_path, *flags) as run:
        bobs_log = tmp_path / "kept/output/02-bob.log"
        wait_until(lambda: bobs_log.exists() and "in seat 0" in bobs_log.read_text(), "bob to hold a game up")
        os.kill(run.pid, signal.SIGKILL)
        run.communicate(timeout=PATIENCE_S)
        wait_until(lambda: not processes_of(tmp_path), "every process to end")
    hand_in(tmp_path, {"ann": player("stdio"), "bob": player("stdio")})
    with running(tmp_path, *flags) as run:
        _, news = outcome(run)
    assert "the program of" not in news
    counting = [game for game in stored_games(tmp_path / "kept") if not game["ruling"]]
    assert [game["message"] for game in counting] == ["game over"] * 3
    assert len({game["seed"] for game in counting}) == 3
