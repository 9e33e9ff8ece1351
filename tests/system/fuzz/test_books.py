"""Any file as a book."""

import gzip
import io
import tempfile
import zipfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from gamehall_clients.books import BookError, open_book
from gamehall_games.catalog import load_game
from tests.system.fuzz.inputs import among, noise, spoilt

_EPD = b"""r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 hmvc 0; fmvn 9; id "a;b";
bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR b HFhf - 0 1
"""
_PGN = b"""[Event "a"]
[Variant "Chess960"]
[FEN "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 95 9"]

9... O-O-O! {a} (9... Kd7 $1) 10. Rb1 Rh7 *
1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 ; b
"""
_SGF = b"(;GM[1]SZ[5]KM[0.5]HA[2]AB[aa][bb:bc]AW[ba]PL[W]C[\\]](;W[ab];B[];W[ee])(;W[cc]))\n(;B[aa];B[bb])"
_pieces = noise | among(*b"1 8 K p - * 1. e4 Ng8 O-O [FEN AE[aa] ;W[] ;B[ba] SZ[2] KM[nan] () ]".split())


def _zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.pgn"), content)
    return packed.getvalue()


def _check(name, content, game, plies=None):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        try:
            book = open_book(path, game, {}, plies=plies)
        except BookError as error:
            assert str(error).isprintable() and len(str(error)) < 400
            assert str(path) in str(error)
            return
    with book:
        for opening in map(book.opening, range(len(book))):
            options = load_game(game).options_type(**opening)
            assert {key: getattr(options, key) for key in opening} == opening


@given(spoilt(st.just(_EPD), _pieces))
def test_any_epd_is_refused_or_gives_openings_that_the_hall_takes(content):
    _check("a.epd", content, "chess")


@given(spoilt(st.just(_PGN), _pieces), among(None, 1, 3))
def test_any_pgn_is_refused_or_gives_openings_that_the_hall_takes(content, plies):
    _check("a.pgn", content, "chess", plies)


@given(spoilt(st.just(_SGF), _pieces), among(None, 1))
def test_any_sgf_is_refused_or_gives_openings_that_the_hall_takes(content, plies):
    _check("a.sgf", content, "go", plies)


@given(spoilt(among(_zipped(_PGN), gzip.compress(_PGN, mtime=0))))
def test_a_damaged_archive_is_refused_or_read(content):
    _check("a.zip", content, "chess")
