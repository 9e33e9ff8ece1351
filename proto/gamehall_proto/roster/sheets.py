"""Writes CSV in which a spreadsheet finds no formula, whether it splits at commas, semicolons or tabs.

One that does not split at commas sees our quotes in the middle of its cells, and ignores them. For it, a cell also
begins after each semicolon, tab and line break inside one of ours.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import Final, TypeAlias

Rows: TypeAlias = list[list[str | float]]

_SIGNS: Final = re.escape("=+-@" + "".join(unicodedata.lookup(f"FULLWIDTH {unicodedata.name(c)}") for c in "=+-@"))
_FORMULA: Final = rf"""(?:["']|[^\S\t\r\n])*[{_SIGNS}]"""
"""What precedes the sign may be trimmed. An apostrophe of the text's own is guarded too, so that it reads back."""
_PLACES: Final = rf"^{{0}}(?= *['\t\r\n]|{_FORMULA})|(?<=[;\t\r\n]){{0}}(?={_FORMULA})"
_NUMBER_OR_DASH: Final = re.compile("[-+]?[0-9]+([.,][0-9]+)?|-")
"""It is no formula, and course systems and scripts need it as it is."""
_UNGUARDED: Final = re.compile(_PLACES.format(""))
_GUARD: Final = re.compile(_PLACES.format("'"))


def to_csv(rows: Iterable[Iterable[str | float]]) -> bytes:
    """Text that a spreadsheet would run gets an apostrophe before it.

    Without the byte order mark, Excel reads UTF-8 in the machine's own code page.
    """
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """The text that `to_csv` was given."""
    return _GUARD.sub("", cell)


def _guarded(cell: str | float) -> str:
    if not isinstance(cell, str):
        return f"{cell:.12g}"
    return cell if _NUMBER_OR_DASH.fullmatch(cell) else _UNGUARDED.sub("'", cell)
