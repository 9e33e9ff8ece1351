"""The score and depth that a bridge finds in what a program prints."""

import pytest

from gamehall_clients import Noted
from gamehall_clients.programs.stdio.answers import answer_in
from gamehall_clients.sdk.bots import Table
from tests.clients.programs.scripted import Scripted, chess_turn

EXACT = "info depth 7 seldepth 12 multipv 1 score cp -25 nodes 900 pv e7e5"


@pytest.mark.parametrize(
    "later",
    [
        "info depth 8 score cp 90 lowerbound nodes 1000 pv e7e5",
        "info depth 8 score upperbound cp -90",
        "info depth 7 multipv 2 score cp -300 pv a7a5\ninfo score cp -400 depth 7 multipv 10",
        "info string depth 9 score cp 1",
        "info depth 8 currmove e7e5 currmovenumber 1",
        "score cp 5",
    ],
)
def test_a_uci_note_is_the_last_exact_score_of_the_main_line(later):
    engine = Scripted("uci", go=f"info depth 6 score cp 3\n{EXACT}\n{later}\nbestmove e7e5")
    assert engine.notes(chess_turn()) == [{"score": -25, "depth": 7}]


@pytest.mark.parametrize(
    ("protocol", "said", "note"),
    [
        ("uci", "info depth 9 score mate -3", {"mate": -3, "depth": 9}),
        ("uci", "info\tdepth  4\ninfo score cp +8 string fine", {"score": 8, "depth": 4}),
        ("uci", "info depth 4 score cp 8 upperbound", {"depth": 4}),
        ("uci", f"{EXACT}\ninfo depth 8 score cp 99999999999", {"depth": 8}),
        ("uci", f"{EXACT}\ninfo depth -1 score mate nan", {}),
        ("xboard", " 3 10 0 99 d7d5\n 4 -15 1 400 e7e5 g1f3", {"score": -15, "depth": 4}),
        ("xboard", "4. 20 0.03 400 1... e5 2. Nf3\n5 90 4 900 e5!", {"score": 20, "depth": 4}),
        ("xboard", "4 20 3 400 9 0\te7e5\n4 -70 3 500 9 0\ta7a5", {"score": 20, "depth": 4}),
        ("xboard", "6 100003 0 99 e7e5", {"mate": 3, "depth": 6}),
        ("xboard", "6 -100002 0 99 e7e5", {"mate": -2, "depth": 6}),
        ("xboard", "6 -99999999999 0 99", {"depth": 6}),
        ("xboard", "# 6 5 0 99\n8  r n b q k b n r", {}),
    ],
)
def test_a_note_has_as_much_as_makes_sense(protocol, said, note):
    move = "bestmove e7e5" if protocol == "uci" else "move e7e5"
    assert Scripted(protocol, go=f"{said}\n{move}").notes(chess_turn()) == [note]


@pytest.mark.parametrize(
    ("line", "legal", "answer"),
    [
        ('{"action": 5, "note": {"score": 30, "depth": 2}}', [5], Noted(5, score=30, depth=2)),
        ('{"action": "pass", "note": "hopeless"}', None, Noted("pass")),
        ('{"action": "sing", "note": "C"}', [{"action": "sing", "note": "C"}], {"action": "sing", "note": "C"}),
        ('{"action": "bid", "score": 3}', None, {"action": "bid", "score": 3}),
    ],
)
def test_a_stdio_program_may_put_a_note_beside_its_action(line, legal, answer):
    assert answer_in(line, Table(1, "any", 0, ["ann"], {}).turn({"view": {}, "legal": legal})) == answer
