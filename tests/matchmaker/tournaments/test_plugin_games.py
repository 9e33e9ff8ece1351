from tests.gamehall.local.tournament_run.runs import running, standings, write_roster
from tests.support.halls import GAMEHALL, PATIENCE_S


def test_an_unattended_tournament_of_a_game_that_keeps_failing_ends_with_no_score_and_says_why(installed, tmp_path):
    (tmp_path / "bot.py").write_text("def choose(turn):\n    return 'raise'\n")
    entry = ("json", *GAMEHALL, "bot", "bot.py", "--game", "faulty_for_two", "--port", "{port}", "--wait")
    write_roster(tmp_path, {"ann": entry, "bob": entry})
    with running(tmp_path, "--game", "faulty_for_two") as run:
        table, news = run.communicate(timeout=PATIENCE_S)
    assert (run.returncode, sorted(standings(table))) == (1, [("1", "ann", "0"), ("1", "bob", "0")]), news
    assert "ZeroDivisionError" in table
    assert "the game's own code or a house player keeps failing" in news
