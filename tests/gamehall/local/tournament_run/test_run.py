"""`gamehall tournament run`: its roster, and the processes that it keeps."""

import os
import re
import signal
import sys

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from tests.gamehall.local.tournament_run.runs import outcome, processes_of, running, standings, write_roster
from tests.support.halls import PATIENCE_S, gamehall, wait_until
from tests.support.stubborn import STUBBORN


@pytest.mark.parametrize(
    ("roster", "flags", "cause"),
    [
        ("ann\nbob", [], "gives no program that can be run: ann's is missing"),
        ("name,command\nann,./a 'x", [], "ann: its command cannot be read: no closing quotation"),
        ("name,command\nann,cd ann && ./a", [], "ann: its command has &&, which needs a shell"),
        ("name,command,protocol\nann,./a,GTP", [], "'GTP' is not a protocol for chess; write one of stdio, text,"),
        ("name,command\nann,./a", [], "at least 2 entrants"),
        ("name,command\nann,./a\nbob,./b", ["--rounds", "2"], "takes no number of rounds"),
        ("name,command\nann,./a\nbob,./b", ["--option", "fen=x"], "chess.fen"),
        ("name,command\nann,./a\nbob,./b", ["--option", "fen=4k3/8/8/8/8/8/8/R3K3"], "ann cannot play chess with fen="),
        ("name,command\nann,./a\nbob,./b", ["--game", "go", "--option", "komi=6.5"], "the hall's setting go.komi=0"),
        ("name,command,protocol\nann,./a,text", ["--game", "battle"], "ann: battle runs in real time"),
        ("name,command\nann,./a\nbob,./b", ["--seats", "3"], "chess is a game for 2, not 3"),
        ("name,command\nann,./a\nbob,./b", ["--default-player", "go-random"], "chess-random, but no 'go-random'"),
        ("name,command\nann,./a\nbob,./b", ["--game", "chss"], "no game called 'chss'"),
        ("name,command\nann,./a\nbob,./b", ["--data-dir", "."], "is not empty"),
        ("name,command\nann,./a\nbob,./b", ["--share", "."], "the roster's whole folder"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(tmp_path, monkeypatch, roster, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(roster)
    result = CliRunner().invoke(main, ["tournament", "run", "roster.csv", "--game", "chess", *flags])
    assert (result.exit_code, cause in result.output) == (1, True), result.output
    assert [path.name for path in tmp_path.iterdir()] == ["roster.csv"]


def test_without_bubblewrap_it_refuses_and_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "roster.csv").write_text("name,command\nann,./a\nbob,./b")
    result = CliRunner().invoke(main, ["tournament", "run", "roster.csv", "--game", "chess"])
    assert result.exit_code == 1
    assert all(advice in result.output for advice in ("bubblewrap", "docker run", "--no-sandbox")), result.output
    assert [path.name for path in tmp_path.iterdir()] == ["roster.csv"]


def test_a_build_that_fails_costs_only_its_own_entrant(tmp_path):
    for name in ("ann", "bob", "cat"):
        gamehall("new-bot", tmp_path / name, "--game", "tictactoe", "--language", "c" if name == "bob" else "python")
    (tmp_path / "bob/bot.c").write_text("int main( {")
    (tmp_path / "roster.csv").write_text("ann\nbob\ncat\ndan\n")
    with running(tmp_path, "--game", "tictactoe") as run:
        table, news = outcome(run)
    assert standings(table)[2:] == [("3", "bob", "0"), ("3", "dan", "0")]
    assert sum(float(points) for _, _, points in standings(table)) == 5
    assert re.search("bob forfeits every game.* It printed: .*bot.c:1:11: error", news)
    assert "bot.c:1:11: error" in (tmp_path / "tournament-1/output/02-bob.log").read_text()


def test_a_class_inside_a_shared_folder_stays_hidden(tmp_path):
    folder = tmp_path / "shared/class"
    for program in (folder / "ann", tmp_path / "elsewhere"):
        gamehall("new-bot", program, "--game", "tictactoe")
    (folder / "bob").symlink_to(tmp_path / "elsewhere")
    (folder / "roster.csv").write_text("ann\nbob\n")
    (folder / "submissions.zip").touch()
    (folder / "ann/bot.py").write_text("import os; exit(str((os.listdir('..'), os.listdir('../..'))))")
    with running(folder, "--game", "tictactoe", "--share", folder.parent) as run:
        table, _ = outcome(run)
    assert standings(table)[0] == ("1", "bob", "1")
    assert "(['ann'], ['class'])" in (folder / "tournament-1/output/01-ann.log").read_text()


def test_a_run_stops_if_a_program_says_at_login_that_it_cannot_take_the_options(tmp_path):
    bot = "from gamehall_clients import play; play(None, 'go', port={port}, wait=True, only={'size': [19]})"
    write_roster(tmp_path, dict.fromkeys(("ann", "bob"), ("json", sys.executable, "-c", bot)))
    with running(tmp_path, "--game", "go", "--option", "size=7") as run:
        _, news = run.communicate(timeout=PATIENCE_S)
    assert run.returncode == 1
    assert "cannot play go with size=7" in news.splitlines()[-1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_without_a_sandbox_that_is_stopped_leaves_no_process(tmp_path, number):
    write_roster(tmp_path, dict.fromkeys(("ann", "bob"), ("", "sh", "-c", f"{STUBBORN} sleep 300")))
    with running(tmp_path, "--game", "corral", "--no-sandbox") as run:
        wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2, "both programs to start")
        os.kill(run.pid, number)
        wait_until(lambda: not processes_of(tmp_path), "every process to end")
        assert run.wait() != 0


def test_corral_clients_that_leave_after_each_loss_play_every_game(tmp_path):
    clnt = ("", "gamehall", "clnt", "-h", "{host}", "-p", "{port}")
    write_roster(tmp_path, {"../ann": clnt, "bob": clnt})
    with running(tmp_path, "--game", "corral", "--games-per-pairing", 3, "--data-dir", "kept") as run:
        table, _ = outcome(run)
    outputs = {path.name: path.read_text() for path in (tmp_path / "kept/output").iterdir()}
    assert sum(float(points) for _, _, points in standings(table)) == 3
    assert sorted(outputs) == ["01-___ann.log", "02-bob.log"]
    assert "".join(outputs.values()).count(" board.") >= 6
