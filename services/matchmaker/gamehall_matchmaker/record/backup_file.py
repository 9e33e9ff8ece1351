"""A backup's format: gzipped lines of JSON. A head comes first, then a line for each row, and then an end mark.

The files of the spool are rows too, of a table that no database has.
"""

import gzip
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any, Final, NamedTuple

from google.protobuf.message import DecodeError
from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from gamehall_matchmaker.record.backup import Row
from gamehall_matchmaker.record.database import REVISION
from gamehall_proto.record_pb2 import Writing

VERSION: Final = 1
MAX_LINE_BYTES: Final = 256 << 20
_MARK: Final = b'{"gamehall_backup":'
_END: Final = b'"end"\n'
"""A backup that fails on its way to a pipe is still well-formed gzip, so only this shows that it is whole."""
_ROW: Final = TypeAdapter[Row](tuple[str, dict[str, Any]])
_SPOOL: Final = "spool"
_DAMAGED: Final = "it is cut short or damaged"


class BadBackup(Exception):
    """The message says what is wrong with the file."""


class _Versioned(BaseModel):
    gamehall_backup: int = VERSION


class Head(_Versioned):
    made_at: AwareDatetime
    revision: int = Field(ge=1)
    """The format of the record."""
    reserved: int = Field(ge=0, lt=2**53)
    """From the durable state."""
    admin_token: str
    secret: str = Field(pattern="^([0-9a-f]{2})*$")
    """In hex. Empty if the hall had none."""
    muted: list[str] = []


class SpoolFile(NamedTuple):
    refused: bool
    writing: Writing


def write(stream: IO[bytes], head: Head, spool: Iterable[SpoolFile], rows: Iterable[Row]) -> None:
    spooled = (
        (_SPOOL, {"refused": refused, "writing": b64encode(writing.SerializeToString()).decode()})
        for refused, writing in spool
    )
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream) as lines:
        lines.write(to_json(head) + b"\n")
        for row in chain(spooled, rows):
            if len(line := to_json(row) + b"\n") > MAX_LINE_BYTES:
                raise BadBackup(f"a row of {row[0]} has more than {MAX_LINE_BYTES} bytes")
            lines.write(line)
        lines.write(_END)


def is_backup(stream: IO[bytes]) -> bool:
    return _starts_with_mark(gzip.GzipFile(mode="rb", fileobj=stream))


def read(stream: IO[bytes]) -> tuple[Head, list[SpoolFile], Iterator[Row]]:
    """Raises `BadBackup`. So may the rows, which are known to be sound only when they have run out."""
    lines = gzip.GzipFile(mode="rb", fileobj=stream)
    if not _starts_with_mark(lines):
        raise BadBackup("it is not a Gamehall backup")
    line = _MARK + _next_line(lines)
    try:
        is_newer = _Versioned.model_validate_json(line).gamehall_backup > VERSION
        if is_newer or (head := Head.model_validate_json(line)).revision > int(REVISION):
            raise BadBackup("a later release made it; upgrade Gamehall")
    except ValidationError:
        raise BadBackup(_DAMAGED) from None
    spool: list[SpoolFile] = []
    rows = _rows_in(lines)
    for row in rows:
        if row[0] != _SPOOL:
            return head, spool, chain([row], rows)
        spool.append(_spool_file(row[1]))
    return head, spool, rows


def _spool_file(row: dict[str, Any]) -> SpoolFile:
    try:
        return SpoolFile(bool(row["refused"]), Writing.FromString(b64decode(row["writing"])))
    except (KeyError, TypeError, ValueError, DecodeError):
        raise BadBackup(_DAMAGED) from None


def _starts_with_mark(lines: gzip.GzipFile) -> bool:
    try:
        return lines.read(len(_MARK)) == _MARK
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def _rows_in(lines: gzip.GzipFile) -> Iterator[Row]:
    try:
        while (line := _next_line(lines)) != _END:
            yield _ROW.validate_json(line)
    except ValidationError:
        raise BadBackup(_DAMAGED) from None
    # Reading past the end is what makes gzip compare its checksum.
    if _next_line(lines):
        raise BadBackup(_DAMAGED)


def _next_line(lines: gzip.GzipFile) -> bytes:
    try:
        return lines.readline(MAX_LINE_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadBackup(_DAMAGED) from None
