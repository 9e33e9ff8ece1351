"""Opens a book for a game."""

import lzma
import zipfile
import zlib
from array import array
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import compress
from pathlib import Path
from typing import Final

from gamehall_clients.books.book import Book
from gamehall_clients.books.checking import OnProgress, check_book
from gamehall_clients.books.errors import BookError
from gamehall_clients.books.formats import FORMATS
from gamehall_clients.books.formats.format import Format, Opening
from gamehall_clients.books.sources import sources_of
from gamehall_clients.books.text import Text
from gamehall_games.game import Json

_SAMPLE_BYTES: Final = 1 << 16


def open_book(
    path: Path,
    game: str,
    options: Mapping[str, Json],
    *,
    seed: int | None = None,
    plies: int | None = None,
    on_progress: OnProgress | None = None,
) -> Book:
    """Raises `BookError` unless every opening can be played with the options, which are those that the user gave.

    Duplicates are left out. `on_progress` is told what share of a large book has been checked.
    """
    if not (candidates := [each for each in FORMATS if each.game == game]):
        games = " and ".join(sorted({each.game for each in FORMATS}))
        raise BookError(f"{game} has no format for books; only {games} have")
    with ExitStack() as on_failure:
        try:
            text = Text()
            on_failure.enter_context(text.file)
            suffix = _copy(path, candidates, text)
        except OSError as error:
            raise BookError(f"cannot read the book {path}: {error.strerror or error}") from None
        format = _format_of(path, suffix, text, candidates)(options, plies)
        text.file.seek(0)
        offsets = array("I", format.starts(text.file) if text.size else ())
        if not offsets:
            raise BookError(f"{path} has no openings")
        offsets.append(text.size)
        is_new = check_book(text, offsets, format, on_progress)
        on_failure.pop_all()
    places = array("I", compress(range(len(is_new)), is_new))

    def read(number: int) -> Opening:
        place = places[number]
        return format.read(text.read(offsets[place], offsets[place + 1]))

    return Book(len(places), read, text.digest, seed, text.file.close, duplicates=len(is_new) - len(places))


def _copy(path: Path, candidates: Sequence[type[Format]], text: Text) -> str:
    """Returns the suffix of the book's files."""
    try:
        for source in sources_of(path, [suffix for each in candidates for suffix in each.suffixes]):
            text.append(source)
    except (EOFError, RuntimeError, ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise BookError(f"cannot unpack the book {path}: {error!s:.200}") from None
    return source.suffix


def _format_of(path: Path, suffix: str, text: Text, candidates: Sequence[type[Format]]) -> type[Format]:
    """The content comes first, since a book of positions is sometimes published under the suffix of games."""
    sample = text.read(0, _SAMPLE_BYTES)
    by_content = (each for each in FORMATS if each.beginning.match(sample))
    by_suffix = (each for each in FORMATS if suffix in each.suffixes)
    format = next(by_content, None) or next(by_suffix, candidates[-1])
    if format not in candidates:
        names = " or ".join(each.name for each in candidates)
        raise BookError(
            f"{path} is {format.name}, which is for {format.game}; a book for {candidates[0].game} is {names}"
        )
    return format
