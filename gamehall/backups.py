"""Backing up and restoring all that a hall keeps: its record, its ledger, its admin token and its secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import IO

import click
from sqlalchemy.exc import SQLAlchemyError

from gamehall.claims import claim_data_dir
from gamehall_bus.files import replacing
from gamehall_bus.keys import read_secret, secret_path
from gamehall_bus.settings import Settings
from gamehall_matchmaker import admin_token, ledger
from gamehall_matchmaker.record import backup, backup_file, database
from gamehall_matchmaker.record.backup_file import BadBackup, Head
from gamehall_matchmaker.record.database import Unusable
from gamehall_proto.escapes import fully_escaped


def back_up(settings: Settings, stream: IO[bytes]) -> None:
    data_dir = settings.data_dir
    if not (data_dir / admin_token.FILE_NAME).exists():
        raise Unusable(f"{data_dir} is not the data folder of a hall; give --data-dir")
    with backup.snapshot(database.url_of(settings.record.url, data_dir)) as (revision, rows):
        # The ledger is read after the snapshot is taken, so it covers every number there.
        head = Head(
            made_at=datetime.now(UTC),
            revision=int(revision),
            reserved=ledger.FileLedger(data_dir).reserved,
            admin_token=admin_token.ensure_admin_token(data_dir),
            secret=(read_secret(secret_path(settings)) or b"").hex(),
        )
        backup_file.write(stream, head, rows)


def restore(settings: Settings, stream: IO[bytes], *, overwrite: bool) -> Head:
    data_dir = settings.data_dir
    url = database.url_of(settings.record.url, data_dir)
    head, rows = backup_file.read(stream)
    with claim_data_dir(data_dir):
        if not overwrite and (data_dir / admin_token.FILE_NAME).exists():
            raise Unusable(f"{data_dir} already holds a hall; give --overwrite to replace it")
        if not overwrite and backup.holds_record(url):
            raise Unusable("the database already holds a record; give --overwrite to replace it")
        backup.replace_record(url, str(head.revision), rows)
        ledger.restore(data_dir, head.reserved)
        admin_token.write_admin_token(data_dir, head.admin_token)
        # A secret that is there stays, because the other nodes have it.
        if head.secret and not (path := secret_path(settings)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(bytes.fromhex(head.secret))
    return head


def record_of(settings: Settings) -> str:
    """Where the record is, in words and without a password."""
    url = database.url_of(settings.record.url, settings.data_dir)
    return f"the PostgreSQL database {url.database}" if settings.record.url else str(url.database)


@contextmanager
def failing_as(failure: str) -> Iterator[None]:
    """Show whatever goes wrong with a file or the database as one line, which starts with `failure`."""
    try:
        yield
    except OSError as error:
        raise click.ClickException(f"{failure}: {error.strerror}") from None
    except (BadBackup, Unusable, SQLAlchemyError) as error:
        raise click.ClickException(f"{failure}: {fully_escaped(database.cause_of(error))}") from None
