"""One competition from the roster to the final table, with real programs on four protocols.

Every game starts where White's only legal move mates, and each pair plays twice. So two entrants that work score a
point each, and whatever else the table shows is somebody's failure.
"""

import shutil
from pathlib import Path

from tests.gamehall.local.tournament_run.runs import (
    outcome,
    processes_of,
    running,
    standings,
    stored_games,
    write_roster,
)
from tests.support.halls import ROOT, gamehall, require_program

POSITION = "k3r2R/pp6/8/8/8/8/3P1P2/3RKR2 w - - 0 1"
MATE = "h8e8"
PYTHON = ("python3", "-S")
ENTRANT = (*PYTHON, "entrant.py")


def test_a_competition_with_a_crash_a_cheat_and_an_absentee_ends_in_the_right_table(tmp_path):
    shutil.copy(Path(__file__).with_name("entrant.py"), tmp_path)
    shutil.copy(ROOT / "tests/clients/programs/fake_engine.py", tmp_path)
    programs = {
        "fairy": ("xboard", require_program("fairymax")),
        "texter": ("text", *ENTRANT, "text", MATE),
        "counter": ("json", *ENTRANT, "json", MATE),
        "crasher": ("json", *ENTRANT, "json", MATE, "crashes"),
        "cheater": ("uci", *PYTHON, "fake_engine.py", "e1e8", "/tmp"),
        "ghost": ("json", "./never-handed-in"),
    }
    write_roster(tmp_path, programs)
    with running(tmp_path, "--game", "chess", "--games-per-pairing", 2, "--option", f"fen={POSITION}") as run:
        table, news = outcome(run)
        assert processes_of(tmp_path) == []

    assert standings(table) == [
        ("1", "counter", "8"),  # It was the opponent when the crasher died.
        ("2", "fairy", "7"),
        ("2", "texter", "7"),
        ("4", "crasher", "6"),  # It was started again, and lost nothing more.
        ("5", "cheater", "2"),  # It scored only against the ghost.
        ("6", "ghost", "0"),
    ]
    assert "ghost forfeits every game: its program cannot be started: ./never-handed-in: No such file" in news
    assert "the program of crasher crashed (Killed)" in news
    kept = tmp_path / "tournament-1"
    assert "my last turn" in (kept / "output/04-crasher.log").read_text()
    assert "made an illegal move" in (kept / "output/05-cheater.log").read_text()
    assert "json_lines, as crasher, closed after" in (kept / "connections.log").read_text()
    assert gamehall("games", "list", "--tournament", 1, "--data-dir", kept).stdout.count("checkmate") == 15
    seeds = [game["seed"] for game in stored_games(kept)]
    assert len(set(seeds)) == len(seeds)  # Clients and engines could remember a game.
