"""How a command reads the record: through a hall's HTTP API, or straight from the database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall.options.api import takes_api
from gamehall.options.flags import is_given
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_proto.errors import HallError

Ask = Callable[..., Any]
"""`ask(method, **arguments)` answers as that method of `History` does, or raises `ClientError`."""

_PATHS: Final = {
    "games": "/api/games",
    "replay": "/api/games/{}",
    "export": "/api/games/{}/export",
    "ratings": "/api/ratings",
}


def takes_record(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that say where the record is, and pass it an `Ask` as `ask`."""

    @takes_api()
    @click.option("--data-dir", type=Path, metavar="DIR", help="Read this data folder instead of asking a hall.")
    @click.option("--database", metavar="URL", help="Read this PostgreSQL database instead of asking a hall.")
    @wraps(command)
    def with_record(api: Api, data_dir: Path | None, database: str | None, **arguments: Any) -> None:
        direct = data_dir is not None or database is not None
        if direct and is_given("url"):
            raise click.UsageError("--data-dir and --database read the record directly, so they take no --hall")
        command(ask=_from_database(database or "", data_dir or Path()) if direct else partial(_get, api), **arguments)

    return with_record


def _get(api: Api, method: str, game: int = 0, **arguments: Any) -> Any:
    return api.get(_PATHS[method].format(game), **arguments)


def _from_database(url: str, data_dir: Path) -> Ask:
    from gamehall_matchmaker.record.history import History  # SQLAlchemy is slow to import.

    history = History(url, data_dir)

    def ask(method: str, **arguments: Any) -> Any:
        with failing_to_read(url, data_dir):
            return getattr(history, method)(**arguments)

    return ask


@contextmanager
def failing_to_read(url: str, data_dir: Path) -> Iterator[None]:
    """Turn the `HallError` of a query that goes straight to the database into a `ClientError`."""
    from gamehall_matchmaker.record.failures import cause_of

    try:
        yield
    except HallError as error:
        if error.__cause__:  # The database's own words, which are not for a hall's visitors.
            where = "" if url else f" in {data_dir}"
            raise Unavailable(f"the record{where} cannot be read: {cause_of(error.__cause__)}") from None
        raise ClientError(str(error)) from None
