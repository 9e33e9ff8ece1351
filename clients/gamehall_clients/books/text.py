"""A private copy of a book's text, in UTF-8 with LF. The file itself may then be packed, or change during a match."""

import codecs
import hashlib
import tempfile
from bisect import bisect_right
from io import TextIOWrapper
from threading import Lock
from typing import Final

from gamehall_clients.books.errors import BookError
from gamehall_clients.books.sources import Source

MAX_BOOK_BYTES: Final = 4_000_000_000
"""So an offset fits in 32 bits."""

_CHUNK: Final = 1 << 20
_END_OF_DOS_FILE: Final = "\x1a"


class Text:
    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.size = 0
        self._lock = Lock()
        self._hash = hashlib.sha256()
        self._starts: list[int] = []
        self._names: list[str] = []

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def append(self, source: Source) -> None:
        """Only names and comments have more than ASCII, and neither is used. So Latin-1 and the like will do."""
        self._starts.append(self.size)
        self._names.append(source.name)
        is_utf_16 = source.stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        decoded, last = TextIOWrapper(source.stream, "utf-16" if is_utf_16 else "utf-8", "replace"), "\n"
        while chunk := decoded.read(_CHUNK):
            if "\0" in chunk:
                raise BookError(f"{source.name} is not text; a book is a text file, which may be packed as zip or gz")
            self._write(last := chunk.replace("\ufeff", "").replace(_END_OF_DOS_FILE, ""))
        decoded.detach()
        if not last.endswith("\n"):
            self._write("\n")
        self.file.flush()

    def read(self, start: int, end: int) -> bytes:
        with self._lock:
            self.file.seek(start)
            return self.file.read(end - start)

    def place(self, offset: int) -> tuple[str, int]:
        """The name of the file that this came from, and the number of the line."""
        source = bisect_right(self._starts, offset) - 1
        chunks = (
            self.read(start, min(start + _CHUNK, offset)) for start in range(self._starts[source], offset, _CHUNK)
        )
        return self._names[source], 1 + sum(chunk.count(b"\n") for chunk in chunks)

    def _write(self, text: str) -> None:
        data = text.encode()
        self.size += len(data)
        if self.size > MAX_BOOK_BYTES:
            raise BookError(f"{self._names[-1]} is too large: a book has at most {MAX_BOOK_BYTES:,} bytes of text")
        self.file.write(data)
        self._hash.update(data)
