"""An opening that reaches the same position as an earlier one is left out."""

from random import Random

import pytest

from gamehall_clients.books import checking
from gamehall_clients.books.duplicates import Sieve

ROOKS = "r3k2r/p7/8/3pP3/8/8/P7/R3K2R"


def test_the_first_way_to_a_position_is_kept_and_moves_past_the_cap_make_no_difference(read):
    games = "1. d4 d5 2. c4 e6 *\n1. c4 d5 2. d4 c6 *\n1. e4 *\n1. d4 d5 2. c4 *\n1. Nf3 *\n"
    assert [each["moves"] for each in read("a.pgn", games, plies=3)] == ["d2d4 d7d5 c2c4", "e2e4", "g1f3"]
    assert len(read("a.pgn")) == 5


@pytest.mark.parametrize(
    ("other", "openings"),
    [
        ("w KQkq - 7 30", 1),
        ('w KQkq - bm O-O; id "b";', 1),
        ("w\tKQkq -", 1),
        ("w HAha -", 1),
        ("b KQkq -", 2),
        ("w KQk -", 2),
        ("w Qkq -", 2),
        ("w KQkq d6", 2),
    ],
)
def test_a_chess_position_is_its_pieces_turn_and_rights(read, other, openings):
    assert len(read("a.epd", f"{ROOKS} w KQkq -\n{ROOKS} {other}\n")) == openings


@pytest.mark.parametrize(
    ("other", "openings"),
    [
        (";SZ[9];B[cc];W[bb];B[aa]", 1),
        (";SZ[9]KM[0]AB[aa][cc]AW[bb]PL[W]", 1),
        (";SZ[9]AB[aa][cc]AW[bb]PL[B]", 2),
        (";SZ[9];B[aa];W[cc];B[bb]", 2),
        (";SZ[9]KM[0.5];B[aa];W[bb];B[cc]", 2),
        (";SZ[13];B[aa];W[bb];B[cc]", 2),
    ],
)
def test_a_go_position_is_its_stones_turn_size_and_komi(read, other, openings):
    assert len(read("a.sgf", f"(;SZ[9];B[aa];W[bb];B[cc])({other})", "go")) == openings


def test_the_sieve_agrees_with_a_search_of_all_that_came_before():
    fingerprints = Random(1).choices(range(1, 10_000, 7), k=500)
    sieve = Sieve(len(fingerprints))
    sieve.add(fingerprints)
    assert list(sieve.is_new) == [each not in fingerprints[:place] for place, each in enumerate(fingerprints)]


def test_a_large_books_duplicates_are_remembered_and_found_again_if_the_record_is_damaged(read, monkeypatch, tmp_path):
    monkeypatch.setattr(checking, "LARGE_BOOK_BYTES", 10)
    monkeypatch.setattr(checking, "_BATCH_BYTES", 10)
    monkeypatch.setattr(checking, "usable_cores", lambda: [0])
    first = read("a.pgn", "1. e4 *\n1. e4 *\n1. d4 *\n1. e4 *\n1. c4 *\n1. d4 *\n")
    assert [each["moves"] for each in first] == ["e2e4", "d2d4", "c2c4"]
    checked = []
    assert read("a.pgn", on_progress=checked.append) == first and not checked
    [record] = (tmp_path / "cache/gamehall/checked-books").iterdir()
    record.write_bytes(record.read_bytes()[:-1])
    assert read("a.pgn", on_progress=checked.append) == first and checked
