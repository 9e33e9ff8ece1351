"""The file of a match's games, as PGN or SGF. It is only ever appended to, and gets each counted pair once.

Each write is announced in the match's bookmark first. So after a kill at any moment, the file itself shows how much of
that write was made, even if another match has appended to it since.
"""

import codecs
import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from typing import Final, TypeAlias

from gamehall.local.match.bookmark import Bookmark, Write, Written
from gamehall_clients import ClientError

Export: TypeAlias = Callable[[int], tuple[str, int]]
"""Gives the games of some pairs from that one on, and the first pair that is not among them."""

_BLANK_LINE: Final = b"\n\n"


def check_games_file(path: Path) -> None:
    """Raises `ClientError` if games could not be appended. Changes nothing."""
    try:
        if not path.exists():
            if not os.access(path.resolve().parent, os.W_OK | os.X_OK):
                raise ClientError(f"cannot write {path}: its folder is missing, or is not yours to write to")
        elif not path.is_file():
            raise ClientError(f"cannot write {path}: it is not an ordinary file")
        else:
            with path.open("r+b") as file:
                if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                    raise ClientError(f"cannot append to {path}: it is in UTF-16, and games are written in UTF-8")
    except OSError as error:
        raise ClientError(f"cannot write {path}: {error.strerror}") from None


class GamesFile:
    def __init__(self, path: Path, bookmark: Bookmark, export: Export) -> None:
        self._path, self._bookmark, self._export = path, bookmark, export
        self._key = os.fsencode(path.resolve()).decode(errors="replace")

    def catch_up(self, pairs: int) -> None:
        """Until it has so many pairs, or all that can be exported. Raises `ClientError`."""
        while self._append_some(pairs):
            pass

    def _append_some(self, pairs: int) -> bool:
        with self._locked() as file:
            first, begun = self._position(file)
            if first >= pairs:
                return False
            text, end = self._export(first)
            if end <= first:
                return False
            content = text.encode(errors="replace").rstrip() + _BLANK_LINE
            if not (begun and content.startswith(begun)):
                begun = b""
                _end_with_blank_line(file)
            offset = file.seek(0, os.SEEK_END) - len(begun)
            write = Write(offset=offset, size=len(content), digest=_digest(content), pairs=end)
            self._bookmark.note_written(self._key, Written(pairs=first, pending=write))
            file.write(content[len(begun) :])
            file.flush()
            os.fsync(file.fileno())
            self._bookmark.note_written(self._key, Written(pairs=end))
            return end < pairs

    def _position(self, file: BufferedRandom) -> tuple[int, bytes]:
        """The pairs that it has, and what an unfinished write has left at its end. An empty file has none."""
        written, size = self._bookmark.written(self._key), file.seek(0, os.SEEK_END)
        if not size:
            return 0, b""
        if not (write := written.pending):
            return written.pairs, b""
        file.seek(write.offset)
        if _digest(found := file.read(write.size)) == write.digest:
            return write.pairs, b""
        return written.pairs, found if len(found) < write.size else b""

    @contextmanager
    def _locked(self) -> Iterator[BufferedRandom]:
        try:
            with self._path.open("a+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                yield file
        except OSError as error:
            raise ClientError(f"cannot write {self._path}: {error.strerror}") from None


def _end_with_blank_line(file: BufferedRandom) -> None:
    file.seek(max(0, file.seek(0, os.SEEK_END) - 2 * len(_BLANK_LINE)))
    if (end := file.read().replace(b"\r", b"")) and not end.endswith(_BLANK_LINE):
        file.write(b"\n" if end.endswith(b"\n") else _BLANK_LINE)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
