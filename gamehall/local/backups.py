"""Backing up and restoring all that a hall keeps: its record, spool, durable state, admin token and secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import IO, NamedTuple

import click
from sqlalchemy.exc import SQLAlchemyError

from gamehall.local.reservations import lock_data_dir
from gamehall_bus.config.settings import Settings
from gamehall_bus.files import make_private_folder, replacing
from gamehall_bus.keys import read_secret, secret_path
from gamehall_bus.spool import REFUSED, Spool
from gamehall_matchmaker.cluster import durable_state
from gamehall_matchmaker.queries import admin_token
from gamehall_matchmaker.record import backup, backup_file, database
from gamehall_matchmaker.record.backup_file import BadBackup, Head, SpoolFile
from gamehall_matchmaker.record.failures import Unusable, cause_of
from gamehall_matchmaker.record.writer_client import ROLE
from gamehall_proto.escapes import fully_escaped


class Restored(NamedTuple):
    made_at: datetime
    kept_admin_token: bool
    kept_player_tokens: bool
    has_backups_runner_tokens: bool
    """The hall had no record of runners' tokens, so none that it revoked after the backup is known."""


def back_up(settings: Settings, stream: IO[bytes]) -> None:
    data_dir = settings.data_dir
    if not (data_dir / admin_token.FILE_NAME).exists():
        raise Unusable(f"{data_dir} is not the data folder of a hall; give --data-dir")
    # The spool is read before the snapshot is taken, so a result that moves meanwhile is in one or both.
    spool = Spool(settings)
    spooled = [SpoolFile(bool(role), spool.read(path)) for role in ("", REFUSED) for path in spool.files(role)]
    with backup.snapshot(database.url_of(settings.record.url, data_dir)) as (revision, rows):
        # The durable state is read after the snapshot is taken, so it covers every number there.
        state = durable_state.DurableStateFile(data_dir)
        head = Head(
            made_at=datetime.now(UTC),
            revision=int(revision),
            reserved=state.reserved,
            muted=state.muted,
            admin_token=admin_token.ensure_admin_token(data_dir),
            secret=(read_secret(secret_path(settings)) or b"").hex(),
        )
        backup_file.write(stream, head, spooled, rows)


def restore(settings: Settings, stream: IO[bytes], *, overwrite: bool) -> Restored:
    data_dir = settings.data_dir
    url = database.url_of(settings.record.url, data_dir)
    head, spooled, rows = backup_file.read(stream)
    with lock_data_dir(data_dir):
        has_admin_token = (data_dir / admin_token.FILE_NAME).exists()
        if not overwrite and has_admin_token:
            raise Unusable(f"{data_dir} already holds a hall; give --overwrite to replace it")
        if not overwrite and backup.holds_record(url):
            raise Unusable("the database already holds a record; give --overwrite to replace it")
        tokens = backup.tokens_in(url)
        backup.replace_record(url, str(head.revision), rows, tokens)
        has_backups_runner_tokens = not tokens.runners and bool(backup.tokens_in(url).runners)
        for refused, writing in spooled:
            Spool(settings).write(REFUSED if refused else ROLE, writing)
        durable_state.restore(data_dir, head.reserved, head.muted)
        if not has_admin_token:
            admin_token.write_admin_token(data_dir, head.admin_token)
        # A secret that is there stays, because the other nodes have it.
        if head.secret and not (path := secret_path(settings)).exists():
            make_private_folder(path.parent)
            with replacing(path) as draft:
                draft.write_bytes(bytes.fromhex(head.secret))
    return Restored(head.made_at, has_admin_token, bool(tokens.players), has_backups_runner_tokens)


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
        raise click.ClickException(f"{failure}: {fully_escaped(cause_of(error))}") from None
