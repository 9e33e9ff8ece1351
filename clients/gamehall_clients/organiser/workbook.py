"""Writes an Excel workbook. Its cells have types, so it reads the same whatever the reader's language settings."""

import io
from typing import Final

from xlsxwriter import Workbook

from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.roster.sheets import Rows

_MAX_COLUMN_PIXELS: Final = 300


def to_xlsx(rows: Rows, title: str) -> bytes:
    """Text stays text: it never becomes a formula, a number or a link."""
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet, heading, text = book.add_worksheet(title), book.add_format({"bold": True}), book.add_format()
        text.set_num_format("@")
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(y, x, cell)
                elif cell and sheet.write_string(y, x, cell, text if y else heading):
                    raise ClientError(f"row {y + 1}, column {x + 1} is too much for a workbook; export it as CSV")
        sheet.freeze_panes(1, 0)
        sheet.autofit(_MAX_COLUMN_PIXELS)
    return content.getvalue()
