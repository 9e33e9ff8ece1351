import pytest

from gamehall.options.joining import print_result
from gamehall_clients import Result, Table


@pytest.mark.parametrize(
    ("players", "scores", "places", "ending"),
    [
        ("ab", None, [1, 2], "b: win (why)"),
        ("ab", [3, 0], [1, 2], "b: win (why), score 3"),
        ("abc", None, [1, 2, 2], "b, c: win (why), place 1 of 3"),
        ("abc", [0, -1, -2.5], [1, 2, 3], "b, c: win (why), place 1 of 3, score 0"),
    ],
)
def test_a_result_is_printed_with_any_score_and_among_three_or_more_with_its_place(
    capsys, players, scores, places, ending
):
    print_result(Result(Table(7, "cards", 0, list(players), {}), "win", "", "why", scores=scores, places=places))
    assert capsys.readouterr().out == f"game 7 against {ending}\n"
