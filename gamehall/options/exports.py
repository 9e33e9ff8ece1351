"""What the commands that export a grade sheet have in common: its form, and where it is written."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Final

import click

from gamehall.options.tournament import choice
from gamehall_bus.files import replacing
from gamehall_clients import ClientError
from gamehall_proto.roster.sheets import Rows, to_csv

_FORMS: Final = ("csv", "xlsx", "json")

_Command = Callable[..., None]


def export_options(command: _Command) -> _Command:
    """Pass it `form` and `output`."""
    form = click.option("--format", "form", type=choice(*_FORMS), help="[default: by the --output's name, or csv]")
    output = click.option("--output", type=Path, metavar="FILE", help="Write this new file, which only you can read.")
    return form(output(command))


def chosen_form(form: str | None, output: Path | None) -> str:
    form = form or (output.suffix.lower()[1:] if output else "") or "csv"
    if form not in _FORMS:
        raise ClientError(f"cannot write {output}: end its name in .xlsx for Excel, .csv or .json, or give --format")
    if form == "xlsx" and not output and sys.stdout.isatty():
        raise ClientError("a workbook is no text; give --output")
    return form


def encode_sheet(rows: Rows, form: str, title: str) -> bytes:
    if form == "csv":
        return to_csv(rows)
    from gamehall_clients.organiser.workbook import to_xlsx  # Slow to import.

    return to_xlsx(rows, title)


def write_new(content: bytes, output: Path | None) -> None:
    """Without a file, to standard output."""
    if output is None:
        click.echo(content, nl=False)
        return
    try:
        # Even an earlier export may have had marks added to it.
        if output.exists() and (not output.is_file() or output.stat().st_size):
            raise ClientError(f"cannot write {output}: it exists; delete it, or give another name")
        with replacing(output) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise ClientError(f"cannot write {output}: {error.strerror}") from None
