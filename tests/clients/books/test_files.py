"""What holds for a book in any format."""

import gzip
import io
import zipfile

import pytest

from gamehall_clients.books import Book, BookError, checking, chess960_book, open_book
from gamehall_clients.books.formats.format import MAX_OPENING_BYTES
from gamehall_games.chess import ChessOptions

GAMES = '[White "Réti"]\n\n1. Nf3 *\n\n[White "Grünfeld"]\n\n1. d4 *\n'
POSITION = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1\n"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.PGN", GAMES.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.pgn", GAMES.replace("\n", "\r").encode("latin-1") + b"\x1a"),
        ("a.txt", GAMES.encode("utf-16")),
        ("a.epd", GAMES),
        ("a.pgn.gz", gzip.compress(GAMES.encode())),
        ("a.zip", zipped({"README": "hello", "__MACOSX/._a.pgn": "\0", "in/a.PGN": GAMES})),
        ("a.zip", zipped({"2.pgn": "1. d4", "1.pgn": "1. Nf3"})),
    ],
    ids=range(7),
)
def test_a_book_is_read_however_it_was_saved(read, name, content):
    assert [opening["moves"] for opening in read(name, content)] == ["g1f3", "d2d4"]


def test_a_fault_in_a_folder_is_named_by_its_own_file_and_line(read, tmp_path):
    (tmp_path / "go").mkdir()
    (tmp_path / "go/1.sgf").write_text("(;B[aa]\n\n\n)")
    (tmp_path / "go/2.sgf").write_text("\n(;B[zz])")
    with pytest.raises(BookError, match=r"^go/2.sgf, line 2: "):
        read("go", game="go")


@pytest.mark.parametrize(
    ("name", "content", "game", "cause"),
    [
        ("a.epd", None, "chess", "cannot read the book a.epd: No such file"),
        ("a.epd", "\n# none\n", "chess", "a.epd has no openings"),
        ("a.sgf", "", "go", "a.sgf has no openings"),
        ("a.bin", b"\0\1", "chess", "a.bin is not text"),
        ("a.gz", gzip.compress(b"1. e4")[:-9], "chess", "cannot unpack the book a.gz"),
        ("a.zip", zipped({"a.txt": ""}), "chess", "a.zip has no file that ends in .epd or"),
        ("a.zip", zipped({"a.epd": "", "a.pgn": ""}), "chess", "has both .epd and .pgn files"),
        ("a.epd", POSITION, "go", "a.epd is EPD, which is for chess; a book for go is SGF"),
        ("a.epd", POSITION, "corral", "corral has no format for books; only chess and go have"),
        ("a.epd", "x" * (MAX_OPENING_BYTES + 1), "chess", "line 1: an opening has at most 1,048,576 bytes"),
        ("a.epd", "x\n" * 99, "chess", "line 10: .*\nand there are more$"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_book_is_refused_with_the_cause(read, monkeypatch, name, content, game, cause):
    monkeypatch.setattr(checking, "usable_cores", lambda: [0])
    with pytest.raises(BookError, match=cause):
        read(name, content, game)


def test_a_book_does_not_silently_overrule_the_users_position(read):
    with pytest.raises(BookError, match="a book sets the option fen"):
        read("a.pgn", GAMES, options={"fen": POSITION})


def test_a_large_book_is_checked_to_its_end_by_workers_and_passes_only_once(read, monkeypatch):
    monkeypatch.setattr(checking, "LARGE_BOOK_BYTES", 100)
    monkeypatch.setattr(checking, "_BATCH_BYTES", 100)
    monkeypatch.setattr(checking, "usable_cores", lambda: [0, 1])
    with pytest.raises(BookError, match=r"^a.epd, line 51: 'x' is not a position.*$"):
        read("a.epd", POSITION * 50 + "x")

    monkeypatch.setattr(checking, "usable_cores", lambda: [0])
    first, again, other_terms = [], [], []
    read("a.epd", POSITION * 50, on_progress=first.append)
    read("a.epd", on_progress=again.append)
    read("a.epd", options={"chess960": True}, on_progress=other_terms.append)
    assert (first[-1], again, other_terms) == (1, [], first)


def test_an_open_book_outlasts_its_file_and_its_digest_is_of_the_text(tmp_path):
    (path := tmp_path / "a.pgn").write_text(GAMES)
    with open_book(path, "chess", {}) as book:
        path.write_bytes(gzip.compress(GAMES.replace("\n", "\r\n").encode()))
        with open_book(path, "chess", {}, seed=1) as same:
            path.write_text("1. e4")
            with open_book(path, "chess", {}) as other:
                assert book.digest == same.digest != other.digest
        assert [book.opening(number)["moves"] for number in range(3)] == ["g1f3", "d2d4", "g1f3"]


def order(size, seed, count=None):
    book = Book(size, lambda place: place, "").shuffled(seed)
    return [book.opening(number) for number in range(count or size)]


@pytest.mark.parametrize("size", [1, 2, 3, 16, 17, 100])
def test_a_shuffled_book_uses_every_opening_before_it_wraps_round(size):
    assert sorted(order(size, 0)) == list(range(size))
    assert order(size, 0, 2 * size) == order(size, 0) * 2


def test_the_order_for_a_seed_never_changes():
    assert order(2_000_000, 1, 3) == [637758, 1710310, 693740] != order(2_000_000, 2, 3)


def test_chess960_needs_no_file():
    book = chess960_book(seed=1)
    assert len({book.opening(number)["fen"] for number in range(len(book))}) == 960
    assert ChessOptions(**book.opening(0)).chess960
