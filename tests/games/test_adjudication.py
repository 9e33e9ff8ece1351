import pytest

from gamehall_games import Outcome
from gamehall_proto.journal import MOVE, TICK
from gamehall_proto.journal_pb2 import Ending, MatchRules
from tests.support.journals import FOOLS_MATE, Journal

QUIET = "Nf3 Nf6 Nc3 Nc6 Nb5 Nb4 Ng5 Ng4 Rg1 Rg8"
LOSS = {"loss_cp": 600, "loss_moves": 2}
DRAW = {"draw_cp": 20, "draw_moves": 2}


def play(rules, scores, moves=QUIET, kind="chess", options=None):
    """A score is a number, a whole note, or `None` for no note. The game stops when they or the moves run out."""
    journal = Journal(kind, terms={"match": MatchRules(**rules)}, **options or {})
    for move, score in zip(moves.split() if isinstance(moves, str) else moves, scores, strict=False):
        if not journal.game.outcome:
            journal.move(journal.game.to_act[0], move, note={"score": score} if isinstance(score, int) else score)
    return journal


def decided(journal):
    """The number of plies and the winners, if it was adjudicated."""
    if outcome := journal.game.outcome:
        assert outcome.reason == "adjudication"
        return len(journal.entries) - 1, outcome.winners
    return None


@pytest.mark.parametrize(
    ("rules", "scores", "expected"),
    [
        (LOSS, [-600, 0, -700], (3, (1,))),
        (LOSS, [0, {"mate": -9}, 0, {"mate": 0}], (4, (0,))),
        (LOSS, [600, {"mate": 3}, 600, {"mate": 2}], None),
        (LOSS, [-600, -600, -599, 0, -600], None),
        (LOSS, [-600, 0, None, 0, -600, 0, {"depth": 3}, 0, -600], None),
        ({"loss_moves": 1}, [0, 0, -1], (3, (1,))),
        (DRAW, [20, -20, 0, 0], (4, ())),
        (DRAW, [0, 0, 0, 21, 0, 0, 0, 0], (8, ())),
        (DRAW, [0, 0, None, 0, 0, 0, {"mate": 0}, 0, 0, 0], None),
        (DRAW | {"draw_after_move": 4}, [0] * 10, (8, ())),
        ({"max_moves": 3}, [None] * 10, (6, ())),
        (LOSS | {"max_moves": 2}, [0, -600, 0, -600], (4, (0,))),
        ({"loss_cp": 1, "draw_cp": 50}, [-5] * 10, None),
    ],
)
def test_scores_and_length_end_a_game(rules, scores, expected):
    assert decided(play(rules, scores)) == expected


def test_a_pawns_move_starts_the_count_for_a_draw_again():
    assert decided(play(DRAW, [0] * 10, "Nf3 Nf6 a3 Nc6 Nc3 Nb4 Nb5")) == (6, ())


def test_the_move_number_includes_the_position_and_the_opening_but_the_length_does_not():
    options = {"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 30", "moves": "h7h6"}
    assert decided(play(DRAW | {"draw_after_move": 33}, [0] * 10, options=options)) == (6, ())
    assert decided(play({"max_moves": 4}, [0] * 10, options=options)) == (8, ())


def test_the_games_own_ending_comes_first():
    journal = play(LOSS | {"max_moves": 2}, [0, -600, 0, -600], FOOLS_MATE)
    assert journal.game.outcome == Outcome((1,), "checkmate")


def test_a_late_move_is_a_time_out_whatever_its_note():
    journal = play({"loss_moves": 1}, [])
    journal.move(0, "e4", note={"mate": -1}, elapsed_ms=10**7)
    assert journal.game.outcome == Outcome((1,), "timeout")


def test_a_real_time_game_is_not_adjudicated():
    journal = Journal("battle", terms={"match": MatchRules(max_moves=1)})
    for seat in (0, 1, 0, 1):
        journal.add(MOVE, seat, b'["mouse", 1, 1]')
        journal.add(TICK)
    assert journal.game.outcome is None


def test_the_digest_tells_games_apart_by_their_moves_and_openings_but_not_by_their_notes():
    def digest(*arguments, **options):
        return Ending.FromString(play({"max_moves": 2}, *arguments, **options).play.ending()).digest

    same = digest([1] * 4, "3-3 4-4 5-5 6-6", "go")
    assert same == digest([None] * 4, "3-3 4-4 5-5 6-6", "go")
    others = [digest([1] * 4, "5-5 4-4 3-3 6-6", "go"), digest([1] * 4, "3-3 4-4 5-5 6-6", "go", options={"komi": 1})]
    assert len({0, same, *others}) == 4
