"""`gamehall match`, with real halls and real programs."""

import json
import re
import signal
import subprocess

import pytest

from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, require_program, wait_until
from tests.support.starters import write_starter

OPENINGS = [f"1. {white} {black} *" for white in ("e4", "d4", "c4", "Nf3") for black in ("e6", "d6", "c6", "g6")]
OLDER_GAME = '[Event "older"]\n[Result "1-0"]\n\n1. e4 1-0'
ENDLESS = "--games=1000000"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bot(tmp_path):
    (folder := tmp_path / "bot").mkdir()
    return folder


def rounds_in(pgn):
    return [int(number) for number in re.findall(r'\[Round "(\d+)"]', pgn.read_text())] if pgn.exists() else []


def each_pair_once(games):
    return [game // 2 + 1 for game in range(games)]


def forfeits_in(result):
    return sum(sum(by_cause.values()) for by_cause in result["forfeits"].values())


def interrupted(words, pgn, signal_number):
    """Once a pair is in the file. Gives its exit status and what it printed."""
    command = [*GAMEHALL, "match", *map(str, words), ENDLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as match:
        try:
            wait_until(lambda: rounds_in(pgn) or match.poll() is not None, "the first pair")
            match.send_signal(signal_number)
            output = match.communicate(timeout=PATIENCE_S)[0]
        finally:
            match.kill()
    return match.returncode, output


def result_of(*words, status):
    done = gamehall("match", *words)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout), done.stderr


def test_stockfish_at_depth_6_is_stronger_than_at_depth_2_and_an_interruption_loses_no_game(tmp_path):
    stockfish, extract = require_program("stockfish"), require_program("pgn-extract")
    (tmp_path / "book.pgn").write_text("\n\n".join(OPENINGS))
    (pgn := tmp_path / "games.pgn").write_text(OLDER_GAME)
    words = [f"{stockfish},depth=6", stockfish, "--depth=2", "--book=book.pgn", "--adjudicate", "--json", "--pgn", pgn]

    status, output = interrupted(words, pgn, signal.SIGINT)
    so_far = json.loads(output)
    assert (status, so_far["verdict"], so_far["finished"]) == (130, "undecided", False)
    assert rounds_in(pgn) == each_pair_once(so_far["games"])

    games = max(2 * len(OPENINGS), so_far["games"] + 2)
    result, told = result_of(*words, "--games", games - 1, status=0)
    assert f"Going on after {so_far['games']} games" in told
    assert (result["players"], result["games"], result["verdict"]) == (["stockfish", "stockfish-2"], games, "stronger")
    assert result["adjudicated"] and forfeits_in(result) == 0
    assert rounds_in(pgn) == each_pair_once(games) and pgn.read_text().startswith(OLDER_GAME)
    assert re.search(r"\{[-+]\d+\.\d\d/6 \d+\.\d+s}", pgn.read_text())

    extracted = subprocess.run([extract, "-s", pgn], capture_output=True, text=True, check=True)
    assert (extracted.stderr, extracted.stdout.count("[Event ")) == ("", games + 1)


def test_the_starter_is_no_stronger_than_itself_at_a_game_of_luck(bot):
    write_starter(bot, "python", "openspiel.kuhn_poker")
    test = ["--sprt=0,300", "--model=logistic", "--alpha=1e-9", "--seed=1"]
    result, told = result_of("bot", "bot", "--game=openspiel.kuhn_poker", *test, "--json", status=3)
    assert (result["players"], result["verdict"]) == (["bot", "bot-2"], "not_stronger")
    assert forfeits_in(result) == 0 and result["llr"] <= result["llr_bounds"][0]

    listing = re.search(r"gamehall (games list .*)", told)[1]
    assert "bot-2" in gamehall(*listing.split()).stdout


def test_a_halls_runner_plays_a_match_that_goes_on_after_its_command_is_killed(halls, bot, tmp_path):
    require_program("bwrap")
    write_starter(bot, "python", "chess")
    hall, pgn = halls.serve(), bot / "games.pgn"
    there = [f"--hall=127.0.0.1:{hall.port('web')}", "--data-dir", hall.folder / "gamehall-data"]
    words = ["bot", "bot", "--chess960", "--max-moves=1", "--json", "--pgn", pgn, *there]

    assert interrupted(words, pgn, signal.SIGKILL) == (-signal.SIGKILL, "")
    result, _ = result_of(*words, "--games", len(rounds_in(pgn)) + 2, status=4)
    assert (result["match"], result["finished"], result["draws"]) == (1, True, result["games"])
    assert rounds_in(pgn) == each_pair_once(result["games"])
