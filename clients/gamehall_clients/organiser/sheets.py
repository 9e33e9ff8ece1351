"""Writes CSV in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Iterable
from typing import Final

_GUARDED: Final = tuple("=+-@\t\r\n'")


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Text that could start a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell) for cell in row] for row in rows)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """The text that `to_csv` was given."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip(" ").startswith(_GUARDED) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_GUARDED) else cell
