"""Finds the files of a book, which may be packed, or spread over a folder."""

import gzip
import zipfile
from collections.abc import Collection, Iterator
from io import BufferedReader
from pathlib import Path, PurePath
from typing import IO, Final, NamedTuple, cast

from gamehall_clients.books.errors import BookError

_GZIP: Final = b"\x1f\x8b"
_ZIP: Final = b"PK"


class Source(NamedTuple):
    name: str
    """For messages."""
    suffix: str
    """In lower case, and without that of the compression."""
    stream: BufferedReader


def sources_of(path: Path, suffixes: Collection[str]) -> Iterator[Source]:
    """Each is open until the next is asked for. Of a folder or an archive, they are the files with these suffixes."""
    if path.is_dir():
        for name in _chosen(path, [each.name for each in path.iterdir() if each.is_file()], suffixes):
            with (path / name).open("rb") as file:
                yield _source(str(path / name), file)
        return
    with path.open("rb") as file:
        if file.peek().startswith(_GZIP):
            with gzip.open(file) as unpacked:
                yield Source(str(path), _suffix(path.stem), cast(BufferedReader, unpacked))
        elif file.peek().startswith(_ZIP):
            with zipfile.ZipFile(file) as archive:
                for name in _chosen(path, archive.namelist(), suffixes):
                    with archive.open(name) as member:
                        yield _source(f"{path}/{name}", member)
        else:
            yield _source(str(path), file)


def _source(name: str, stream: IO[bytes]) -> Source:
    return Source(name, _suffix(name), cast(BufferedReader, stream))


def _chosen(path: Path, names: list[str], suffixes: Collection[str]) -> list[str]:
    """macOS puts a hidden file of the same suffix beside each that it packs."""
    chosen = sorted(name for name in names if _suffix(name) in suffixes and not PurePath(name).name.startswith("."))
    if not chosen:
        raise BookError(f"{path} has no file that ends in {' or '.join(suffixes)}")
    if len(kinds := sorted({_suffix(name) for name in chosen})) > 1:
        raise BookError(f"{path} has both {kinds[0]} and {kinds[1]} files; give one of them as the book")
    return chosen


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()
