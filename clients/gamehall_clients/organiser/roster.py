"""Reads a roster as a spreadsheet saves it, or as someone types it."""

import codecs
import csv
import io
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Final, TypeAlias

from gamehall_clients.dial import ClientError
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of, visible

MAX_BYTES: Final = 4 << 20
MAX_NAMES: Final = 5000

_SEPARATORS: Final = ",;\t|"
_NAME_HEADINGS: Final = ("name", "names", "player", "entrant")

Entry: TypeAlias = dict[str, str]
"""A row, by its headings in lower case. The name is under `name`, whatever its heading."""
_Line: TypeAlias = tuple[int, list[str]]


def read_roster(path: Path, read_cell: Callable[[str], str] = str) -> list[Entry]:
    """Raises `ClientError`, with the line at fault."""
    try:
        with path.open("rb") as stream:
            return _parse(_decode(stream.read(MAX_BYTES + 1)), read_cell)
    except OSError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise ClientError(f"{path}: {error}") from None


def _decode(content: bytes) -> str:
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


def _parse(text: str, read_cell: Callable[[str], str]) -> list[Entry]:
    headings, lines = _table(text)
    entries: list[Entry] = []
    seen: dict[str, int] = {}
    for number, cells in lines:
        if len(cells) > len(headings):
            raise ValueError(f"line {number} has more cells than there are headings; one heading must be `name`")
        padded = zip_longest(headings, cells, fillvalue="")
        entry = {read_cell(heading): read_cell(cell) for heading, cell in padded if heading}
        try:
            key = key_of(check_name(entry["name"]))
        except HallError as error:
            raise ValueError(f"line {number}: {entry['name'][:40]!r}: {error}") from None
        if (first := seen.setdefault(key, number)) != number:
            name = entry["name"]
            why = "" if visible(name) == name else f", since the invisible characters in {name!a} do not count"
            raise ValueError(f"line {number}: {name} is already on line {first}{why}")
        entries.append(entry)
    if not 1 <= len(entries) <= MAX_NAMES:
        raise ValueError(f"a roster has 1 to {MAX_NAMES} names, not {len(entries)}")
    return entries


def _table(text: str) -> tuple[list[str], list[_Line]]:
    """The headings and the lines below them, by the separator that gives the most headings."""
    separator = max(_SEPARATORS, key=lambda each: (len(_split(_lines(text, each))[0]), text.count(each)))
    headings, lines = _split(_lines(text, separator))
    if repeated := next((heading for heading in headings if heading and headings.count(heading) > 1), None):
        raise ValueError(f"two columns have the heading {repeated[:40]!r}")
    for number, cells in lines:
        if cells[-1].count("\n") and text.count('"') % 2:
            raise ValueError(f"line {number} opens a quote that is never closed")
    return headings or ["name"], lines


def _lines(text: str, separator: str) -> list[_Line]:
    """Those that are neither empty nor a pasted code fence, each without its empty last cells."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    lines, number = [], 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                lines.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {number}: {error}") from None
    return lines


def _split(lines: list[_Line]) -> tuple[list[str], list[_Line]]:
    """Whatever stands above the headings is a title. A bare list of names has no headings."""
    for index, (_, cells) in enumerate(lines):
        headings = [cell.casefold() for cell in cells]
        # Further down a bare list, `player` is somebody's name.
        for heading in _NAME_HEADINGS if index == 0 or len(cells) > 1 else ("name",):
            if heading in headings:
                headings[headings.index(heading)] = "name"
                return headings, lines[index + 1 :]
    return [], lines
