"""`gamehall backup`."""

import sys
from pathlib import Path

import click

from gamehall.local.backups import back_up, failing_as, record_of
from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.files import replacing
from gamehall_matchmaker.record.backup_file import BadBackup, is_backup


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@takes_settings("data_dir")
def command(settings: Settings, file: str) -> None:
    """Copy all that a hall keeps to FILE, or with `-` to standard output. The hall may be running.

    Give it the hall's settings. The backup holds the admin token, so keep it private.
    """
    with failing_as(f"cannot back up to {file}"):
        if file == "-":
            if sys.stdout.isatty():
                raise BadBackup("standard output is a terminal")
            back_up(settings, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            path = Path(file).resolve()
            if path.exists() and not _is_replaceable(path):
                raise BadBackup("it exists, and is not an earlier backup")
            with replacing(path) as draft, draft.open("wb") as stream:
                back_up(settings, stream)
    click.echo(f"Backed up {settings.data_dir}, with the record in {record_of(settings)}", err=True)


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return not path.stat().st_size or is_backup(stream)
