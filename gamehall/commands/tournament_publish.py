"""`gamehall tournament publish`."""

import signal
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from gamehall.options.api import data_dir_option, takes_api
from gamehall.options.flags import is_given
from gamehall.options.hall import names_a_hall
from gamehall.options.records import database_option
from gamehall.options.settings import read_settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from gamehall_proto.escapes import escaped

if TYPE_CHECKING:
    from gamehall.publishing.sources import Source

_PROGRESS_LINE_EVERY_S: Final = 10


@click.command("publish", context_settings={"show_default": True})
@click.argument("number", type=click.IntRange(1, 2**53), metavar="ID")
@click.argument("folder", type=Path)
@click.option("--title", metavar="TEXT", help="The name at the top of every page.  [default: the hall's]")
@database_option
@data_dir_option
@takes_api()
def command(api: Api, number: int, folder: Path, title: str | None, database: str | None, data_dir: Path) -> None:
    """Write the table and every replay as files for any web server.

    The tournament must be over. FOLDER is new, empty or an earlier publication, which is replaced. Nothing private is
    written, so this needs no admin token.

    With --data-dir and no --hall, --host or --port, it reads that folder, whether or not its hall is running.
    """
    from gamehall.publishing.publication import publish  # No other subcommand should wait for its imports.

    if database and is_given("url"):
        raise click.UsageError("--database reads the record directly, so it takes no --hall")
    title = "" if title is None else read_settings(None, [f"title={title}"]).title
    for stop in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))  # So that the draft is removed.
    outcome = publish(_source(api, number, database, data_dir), folder, title, _track)
    for complaint in outcome.complaints:
        click.echo(f"Warning: {escaped(complaint)}", err=True)
    if not folder.stat().st_mode & stat.S_IXOTH:
        click.echo(f"Warning: other users cannot open {folder}, so a web server may need `chmod a+rx` on it", err=True)
    games = f"{outcome.games:,} game{'s' * (outcome.games != 1)}"
    size = f"{outcome.files:,} files, {outcome.size / 1e6:,.1f} MB"
    click.echo(f"Published tournament {number} in {folder}: {games}, {size}.")


def _source(api: Api, number: int, database: str | None, data_dir: Path) -> "Source":
    from gamehall.publishing.sources import Database, RunningHall

    if database or (is_given("data_dir") and not names_a_hall()):
        return Database(number, database or "", data_dir, read_settings(None, []).title)
    try:
        return RunningHall(number, api)
    except ClientError as error:
        raise ClientError(
            f"{error}; to read a stopped hall, give its --data-dir and no --hall, --host or --port"
        ) from None


def _track(items: Sequence[int], name: str) -> Iterator[int]:
    """A bar on a terminal, and else a line now and then."""
    if items and sys.stderr.isatty():
        with click.progressbar(items, label=name, show_pos=True, file=sys.stderr) as bar:
            yield from bar
        return
    told_at = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - told_at >= _PROGRESS_LINE_EVERY_S:
            click.echo(f"{name}: {done:,} of {len(items):,}", err=True)
            told_at = time.monotonic()
        yield item
