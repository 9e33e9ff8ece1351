import re

import pytest

from gamehall_clients.books import BookError


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        (";B[ab];W[cd]", "1-2 3-4"),
        ("C[a (; \\] b](;B[ab](;W[cd])(;W[ee]))(;B[ee])", "1-2 3-4"),
        (";B[];W[cd];B[tt]", "pass 3-4 pass"),
        ("HA[2]AB[aa][cc]", "3-3 pass 1-1"),
        ("HA[2];AB[aa][cc];W[ee]", "3-3 pass 1-1 5-5"),
        ("HA[2];B[aa];B[cc];W[ee]", "1-1 pass 3-3 5-5"),
        ("AB[aa]AW[cc:cd]", "pass 3-4 1-1 3-3"),
        ("AB[aa][bb]AW[cc]PL[W];AE[bb]", "pass 3-3 1-1"),
        (";W[cd]", "pass 3-4"),
        ("", ""),
    ],
)
def test_the_main_line_and_its_set_up_become_moves_in_turn(read, game, moves):
    book = f"(;GM[1]SZ[9]KM[6.5]{game})(;GM[1]SZ[9]KM[7.5]{game})"
    assert read("a.sgf", book, "go") == [{"size": 9, "komi": komi, "moves": moves} for komi in (6.5, 7.5)]


def test_the_users_options_fill_in_the_size_and_overrule_the_komi(read):
    assert read("a.sgf", "(;KM[];B[aa])", "go") == [{"size": 19, "moves": "1-1"}]
    assert read("a.sgf", "(;KM[375];B[aa])", "go", {"size": 9, "komi": 7}) == [{"size": 9, "moves": "1-1"}]
    with pytest.raises(BookError, match="the board has the size 13, and the option size is 9"):
        read("a.sgf", "(;SZ[13])", "go", {"size": 9})


def test_plies_count_the_moves_after_the_set_up(read):
    assert read("a.sgf", "(;AB[aa];W[bb];B[cc];W[];B[])", "go", plies=2)[0]["moves"] == "1-1 2-2 3-3"


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("(;B[aa];W[aa])", "move 2: 1-1 is occupied"),
        ("(;SZ[9];B[jj])", "'B[jj]' is not valid on a board of size 9"),
        ("(;B[];W[])", "the game is already over after move 2: two_passes"),
        ("(;SZ[25])", "size: "),
        ("(;SZ[9:13])", "'SZ[9:13]' is not one number"),
        ("(;KM[375])", "komi: "),
        ("(;GM[3])", "GM[3] is not Go"),
        ("(;HA[2];W[aa])", "the game has a handicap, HA, but no AB"),
        ("(;AB[aa]AW[ab][ba])", "the set-up has stones without a liberty"),
        ("(;B[aa];AW[bb])", "stones are added or removed after move 1"),
        ("(;B[aa]", "the game is malformed"),
        (";B[aa])", "a game starts with (;"),
    ],
)
def test_a_bad_game_is_named_by_its_first_line(read, game, cause):
    with pytest.raises(BookError, match=f"^a.sgf, line 3: {re.escape(cause)}.*$"):
        read("a.sgf", f"(;B[aa]\n)\n{game}\n(;B[aa])\n", "go")
