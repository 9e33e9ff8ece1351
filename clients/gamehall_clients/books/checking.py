"""Reads every opening before the first game. A large book is shared among the cores, and checked only once."""

import hashlib
import os
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from gamehall_clients.books.duplicates import Sieve, fingerprint
from gamehall_clients.books.errors import BadOpening, BookError
from gamehall_clients.books.formats.format import MAX_OPENING_BYTES, Format
from gamehall_clients.books.text import Text
from gamehall_clients.books.workers import WorkerDied, map_in_workers
from gamehall_clients.programs.cores import usable_cores

OnProgress: TypeAlias = Callable[[float], None]

LARGE_BOOK_BYTES: Final = 1 << 20
MAX_NAMED_FAULTS: Final = 10

_BATCH_BYTES: Final = 1 << 18
_MAX_WORKERS: Final = 16
_REVISION: Final = 2
"""Raise it when a book that has passed might now fail, or have other duplicates."""


class _Batch(NamedTuple):
    offsets: Sequence[int]
    """Of each opening in the book, and of the end of the last."""
    data: bytes


class _Fault(NamedTuple):
    offset: int
    lines_down: int
    cause: str


_Checked: TypeAlias = tuple[int, list[_Fault], Sequence[int]]
"""The offset that has been reached, and the faults and the positions' fingerprints since the last."""


def check_book(text: Text, offsets: Sequence[int], format: Format, on_progress: OnProgress | None) -> bytes:
    """A byte for each opening: 1, or 0 if an earlier one reaches the same position.

    Raises `BookError`, which names the first fault, and has a note for each of the next few.
    """
    if text.size < LARGE_BOOK_BYTES:
        return _check(text, offsets, format, 1, None)
    key = hashlib.sha256(f"{_REVISION} {text.digest} {format!r}".encode()).hexdigest()
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    passed = Path(cache, "gamehall", "checked-books", key)
    with suppress(OSError, zlib.error):  # Its checksum tells of a file that is damaged, or only partly written.
        if len(is_new := zlib.decompress(passed.read_bytes())) == len(offsets) - 1:
            return is_new
    try:
        is_new = _check(text, offsets, format, min(len(usable_cores()), _MAX_WORKERS), on_progress)
    except WorkerDied:
        raise BookError("a process that was checking the book has died") from None
    with suppress(OSError):  # It is then checked again next time.
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.write_bytes(zlib.compress(is_new, level=1))
    return is_new


def _check(text: Text, offsets: Sequence[int], format: Format, workers: int, on_progress: OnProgress | None) -> bytes:
    faults: list[_Fault] = []
    sieve = Sieve(len(offsets) - 1)
    check, batches = partial(_check_batch, format), _batches(text, offsets)
    checks = map_in_workers(check, batches, workers) if workers > 1 else (check(each) for each in batches)
    with closing(checks):
        for reached, found, fingerprints in checks:
            sieve.add(fingerprints)
            faults += found
            if len(faults) > MAX_NAMED_FAULTS:
                break
            if on_progress:
                on_progress(reached / text.size)
    if faults:
        error = BookError(_in_words(text, faults[0]))
        for fault in faults[1:MAX_NAMED_FAULTS]:
            error.add_note(_in_words(text, fault))
        if len(faults) > MAX_NAMED_FAULTS:
            error.add_note("and there are more")
        raise error
    return bytes(sieve.is_new)


def _batches(text: Text, offsets: Sequence[int]) -> Iterator[_Batch]:
    """An opening that is too long ends its batch, and is not read to its end."""
    first, last = 0, len(offsets) - 1
    while first < last:
        end = bisect_left(offsets, offsets[first] + _BATCH_BYTES, first, last)
        yield _Batch(
            offsets[first : end + 1], text.read(offsets[first], min(offsets[end], offsets[end - 1] + MAX_OPENING_BYTES))
        )
        first = end


def _check_batch(format: Format, batch: _Batch) -> _Checked:
    faults, fingerprints, base = [], array("Q"), batch.offsets[0]
    for start, end in pairwise(batch.offsets):
        try:
            if end - start > MAX_OPENING_BYTES:
                raise BadOpening(f"an opening has at most {MAX_OPENING_BYTES:,} bytes, with its comments")
            fingerprints.append(fingerprint(format.position(batch.data[start - base : end - base])))
        except BadOpening as error:
            faults.append(_Fault(start, error.lines_down, str(error)))
            if len(faults) > MAX_NAMED_FAULTS:
                break
    return batch.offsets[-1], faults, fingerprints


def _in_words(text: Text, fault: _Fault) -> str:
    name, line = text.place(fault.offset)
    return f"{name}, line {line + fault.lines_down}: {fault.cause}"
