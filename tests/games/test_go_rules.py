import json
import os
import random
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from sgfmill import boards, sgf

from gamehall_clients.players.go import play_randomly
from gamehall_games import IllegalAction, MalformedAction, Outcome
from gamehall_games.go import Go
from gamehall_games.go.board import board_of
from gamehall_games.go.options import GoOptions
from tests.support.halls import PATIENCE_S, require_program, unavailable

KO = "2-1 3-1 1-2 4-2 2-3 3-3 3-2 2-2"


def played(moves="", **options):
    game = Go(2, GoOptions(**options), 0)
    for move in moves.split():
        game.apply(game.to_act[0], move)
    return game


def course_cases(folder):
    """The inputs and the answers of each case."""
    root = Path(os.environ.get("GO_CASES") or unavailable("the course's Go cases, in the folder GO_CASES"))
    for path in sorted((root / folder).glob("*.in")):
        text, values = path.read_text(), []
        while text := text.lstrip():
            value, end = json.JSONDecoder().raw_decode(text)
            values.append(value)
            text = text[end:]
        yield values, json.loads(path.with_suffix(".out").read_text())


def test_scores_agree_with_the_course():
    board = board_of(19)
    cases = [case for values, answers in course_cases("rules") for case in zip(values, answers, strict=True)]
    scored = [(rows, answer) for rows, answer in cases if len(rows) == 19]
    assert scored
    for rows, answer in scored:
        text = "/".join(map("".join, rows)).replace(" ", ".")
        assert board.areas(board.find(text, "B"), board.find(text, "W")) == (answer["B"], answer["W"])


def test_games_agree_with_the_course():
    cases = list(course_cases("referee"))
    assert cases
    for (black, white, *moves), answers in cases:
        game, said = played(size=19), ["B", "W"]
        for move in moves:
            [seat] = game.to_act
            said.append(json.loads(game.packed_view(seat)))
            try:
                game.apply(seat, move)
            except IllegalAction:
                game.forfeit(seat, "illegal_action")
            if game.outcome:
                said.append(sorted((black, white)[winner] for winner in game.outcome.winners or (0, 1)))
                break
        assert said == answers


@pytest.mark.parametrize("size", [2, 3, 5, 7])
def test_legal_moves_captures_and_scores_agree_with_sgfmill(size):
    dice = random.Random(size)
    for _ in range(3):
        game, history = played(size=size, max_moves=120), [boards.Board(size)]
        while not game.outcome:
            [seat], after = game.to_act, {}
            for y, x in history[-1].board_points:
                if not (board := history[-1].copy()).get(y, x):
                    board.play(y, x, "bw"[seat])
                    if board.get(y, x) and board.board not in [old.board for old in history[-2:-1]]:
                        after[f"{x + 1}-{y + 1}"] = board
            assert game.legal_actions(seat) == [*after, "pass"]
            for move in board_of(size).indexes.keys() - after.keys():
                with pytest.raises(IllegalAction):
                    game.apply(seat, move)
            game.apply(seat, move := dice.choice([*after, "pass"]))
            history.append(after.get(move, history[-1]))
            rows = ("".join(stone or "." for stone in row) for row in history[-1].board)
            assert game.view(None)["board"] == "/".join(rows).upper()
        score = game.view(None)["score"]
        assert score["B"] - score["W"] == history[-1].area_score()


@pytest.mark.parametrize(
    ("moves", "move", "cause"),
    [("1-1", "1-1", "occupied"), ("2-1 5-5 1-2", "1-1", "suicide"), (KO, "3-2", "ko"), ("", "10-1", "off the 9 x 9")],
)
def test_an_illegal_move_is_refused_with_its_cause(moves, move, cause):
    with pytest.raises(IllegalAction, match=cause):
        played(f"{moves} {move}")


@pytest.mark.parametrize("action", ["", "a1", "1-1-1", None, [1, 1], {}])
def test_anything_but_a_point_or_a_pass_is_malformed(action):
    with pytest.raises(MalformedAction):
        played().apply(0, action)


def test_two_passes_or_the_move_limit_end_the_game_and_komi_counts():
    assert played("pass pass").outcome == Outcome((), "two_passes")
    assert played("pass pass", komi=0.5).outcome == Outcome((1,), "two_passes")
    game = played("2-1 pass", size=2, max_moves=2)
    assert game.outcome == Outcome((0,), "move_limit")
    assert game.view(None) == {
        "board": ".B/..",
        "previous": [".B/..", "../.."],
        "last": "pass",
        "moves": "2-1 pass",
        "score": {"B": 4, "W": 0},
    }


def test_the_house_player_passes_rather_than_fill_its_eyes():
    game = played("1-1 pass 2-2 pass", size=2)
    assert game.legal_actions(0) == ["2-1", "1-2", "pass"]
    assert play_randomly(SimpleNamespace(seat=0, view=game.view(0), legal=game.legal_actions(0))) == "pass"
    assert play_randomly(SimpleNamespace(seat=0, view={"board": "B./.B"}, legal=None)) == "pass"


def test_gnugo_loads_the_export_and_names_stay_text(tmp_path):
    name = "å];B[aa]\\"
    text = played("1-2 9-1 pass pass", komi=6.5).export([name, "b\x1bc"], "two passes", {"Date": "2026.01.02"})
    root = sgf.Sgf_game.from_string(text).get_root()
    assert [root.get(key) for key in ("PB", "PW", "RE", "DT")] == [name, "b c", "W+6.5", "2026-01-02"]
    (tmp_path / "game.sgf").write_text(text, encoding="utf-8")
    commands = "loadsgf game.sgf\nlist_stones black\nlist_stones white\n"
    gnugo = [require_program("gnugo"), "--mode", "gtp"]
    said = subprocess.check_output(gnugo, input=commands, text=True, cwd=tmp_path, timeout=PATIENCE_S)
    assert said.split() == ["=", "black", "=", "A8", "=", "J9"]
