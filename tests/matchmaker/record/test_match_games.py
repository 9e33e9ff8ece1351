"""A match's game, with its notes and times, in each form in which the record gives it."""

import pytest
from sgfmill.sgf import Sgf_game

from gamehall_clients.rerun.recorded import RecordedGame
from gamehall_proto.journal_pb2 import MatchRules, SeatClock
from tests.support.journals import Journal
from tests.support.stored_games import outside, run, stored

CLOCKS = [SeatClock(base_ms=60_000, increment_ms=100, moves=40), SeatClock(move_ms=1500)]
WHY = "adjudicated: Bob saw a score of -600 or worse for 2 moves"


def adjudicated(kind, actions, **options):
    journal = Journal(kind, terms={"match": MatchRules(clocks=CLOCKS, loss_cp=600, loss_moves=2)}, **options)
    notes = [{"score": 25, "depth": 11}, {"score": -650}, None, {"mate": -3, "depth": 20}]
    for ply, (move, note) in enumerate(zip(actions, notes, strict=True)):
        journal.move(ply % 2, move, note=note, elapsed_ms=70 + ply)
    return journal.result()


@pytest.fixture
def chess_game():
    return adjudicated("chess", ["Nf3", "Nc6", "Bc4", "Nd4"], moves="e2e4 e7e5")


def test_show_prints_the_time_controls_the_notes_and_the_adjudication(sqlite, chess_game):
    sqlite.store(chess_game)
    shown = run(sqlite, "games", "show", 1).stdout
    assert "Time of Ann: 60 s for each 40 moves, plus 0.1 s a move\nTime of Bob: at most 1.5 s a move\n" in shown
    assert "clock_s" not in shown
    assert '0.070 s  Ann  "Nf3"  (+0.25, depth 11)\n' in shown
    assert '0.073 s  Bob  "Nd4"  (loses in 3, depth 20)\n' in shown
    assert f"Result: Ann won ({WHY})" in shown


def test_pgn_has_each_note_at_its_move_and_the_adjudicated_result(chess_game):
    checked = outside("pgn-extract", "-s", "-w1000", text=stored(chess_game).export("pgn")["text"])
    assert not checked.stderr
    for part in ('[Result "1-0"]', '[Termination "adjudication"]', "40/60+0.1", "Nf3 { +0.25/11 0.070s }", WHY):
        assert part in checked.stdout


def test_sgf_has_the_notes_and_the_adjudicated_result():
    text = stored(adjudicated("go", ["3-3", "4-4", "5-5", "pass"])).export("sgf")["text"]
    root, first, *_, last = Sgf_game.from_string(text).get_main_sequence()
    assert (root.get("RE"), first.get("C")) == ("B+", "+0.25/11 0.070s")
    assert WHY in last.get("C")


def test_the_replay_ends_with_nobody_to_act_and_a_rerun_gets_the_seats_own_times(chess_game):
    game = stored(chess_game)
    assert game.replay(0)["steps"][-1]["state"]["to_act"] == []
    first, second = RecordedGame(game.replay, 0).turns()
    assert (first.turn.options["clock_s"], second.turn.clocks_ms, second.turn.moves_to_go) == (60, [60_030, None], 39)
    *_, last = RecordedGame(game.replay, 1).turns()
    assert (last.outcome, last.action, last.loss) == ("accepted", "Nd4", None)


def test_a_sealed_game_keeps_its_notes_from_the_public(chess_game):
    assert not any("note" in step for step in stored(chess_game, seal_on=lambda _: "Sealed.").replay(0)["steps"])
