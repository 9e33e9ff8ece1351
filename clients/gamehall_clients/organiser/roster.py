"""Reads a roster from a file."""

import codecs
from pathlib import Path
from typing import Final

from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.roster.people import Roster, read_people

MAX_BYTES: Final = 4 << 20


def read_roster(path: Path, name_column: str = "") -> Roster:
    """Raises `ClientError`, with the line at fault."""
    try:
        return read_people(read_text(path), name_column)
    except ValueError as error:
        raise ClientError(f"{path}: {error}") from None


def read_text(path: Path) -> str:
    """Raises `ValueError` if it is no text, and `ClientError` if it cannot be read."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"a roster has at most {MAX_BYTES >> 20} MiB")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook; save it as CSV")
    try:
        text = content.decode("utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
    except UnicodeDecodeError:
        text = "\0"
    # Guessing a code page could register a misspelt name for good.
    if "\0" in text:
        raise ValueError("this is not UTF-8 text; save it as CSV UTF-8")
    return text.lstrip("\ufeff")
