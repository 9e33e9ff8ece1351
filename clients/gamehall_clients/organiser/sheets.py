"""Writes CSV in which a spreadsheet finds no formula, whether it splits at commas, semicolons or tabs.

One that does not split at commas sees our quotes in the middle of its cells, and ignores them. For it, a cell also
begins after each semicolon, tab and line break inside one of ours.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import Final

_SIGNS: Final = re.escape("=+-@" + "".join(unicodedata.lookup(f"FULLWIDTH {unicodedata.name(c)}") for c in "=+-@"))
_FORMULA: Final = rf"""(?:["']|[^\S\t\r\n])*[{_SIGNS}]"""
"""What precedes the sign may be trimmed. An apostrophe of the text's own is guarded too, so that it reads back."""
_PLACES: Final = rf"^{{0}}(?= *['\t\r\n]|{_FORMULA})|(?<=[;\t\r\n]){{0}}(?={_FORMULA})"
_UNGUARDED: Final = re.compile(_PLACES.format(""))
_GUARD: Final = re.compile(_PLACES.format("'"))


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Text that could start a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell) for cell in row] for row in rows)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """The text that `to_csv` was given."""
    return _GUARD.sub("", cell)


def _guarded(cell: object) -> object:
    return _UNGUARDED.sub("'", cell) if isinstance(cell, str) else cell
