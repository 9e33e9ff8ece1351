"""How a command reads the record: through a hall's HTTP API, or straight from the database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, Final

import click
from pydantic import ValidationError

from gamehall.options.api import takes_api, takes_viewer_api
from gamehall.options.flags import is_given
from gamehall.options.hall import names_a_hall
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.queries.record import (
    ExportForReview,
    ExportGame,
    GetPublicNames,
    ListRatings,
    ListRuns,
    ListStoredGames,
    ReplayGame,
    ReviewGame,
)
from gamehall_proto.queries.tournaments import GetStandings
from gamehall_proto.validation import explain

Ask = Callable[..., Any]
"""`ask(request_type, **fields)` gives the record's answer, or raises `ClientError`. Empty fields are left out."""

_Answer = Callable[[MatchmakerRequest], Any]

_DIRECT_HELP: Final = "With --data-dir and no --hall, --host or --port, it reads that folder instead of asking a hall."
_PATHS: Final[dict[type[MatchmakerRequest], str]] = {
    ListStoredGames: "/api/games",
    ReplayGame: "/api/games/{game}",
    ExportGame: "/api/games/{game}/export",
    ReviewGame: "/api/games/{game}/review",
    ExportForReview: "/api/games/{game}/review/export",
    ListRuns: "/api/games/{game}/runs",
    ListRatings: "/api/ratings",
    GetPublicNames: "/api/tournaments/{tournament}/public-names",
    GetStandings: "/api/tournaments/{tournament}/standings",
}

database_option: Final = click.option(
    "--database", metavar="URL", help="Read this PostgreSQL database instead of asking a hall."
)


class NoToken(ClientError):
    """A hall would answer only the organiser, and the command has no admin token."""


def takes_record(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that say where the record is, and pass it an `Ask` as `ask`."""

    @takes_api()
    @click.option("--data-dir", type=Path, metavar="DIR", help="Read this data folder instead of asking a hall.")
    @database_option
    @wraps(command)
    def with_record(api: Api, data_dir: Path | None, database: str | None, **arguments: Any) -> None:
        direct = data_dir is not None or database is not None
        if direct and is_given("url"):
            raise click.UsageError("--data-dir and --database read the record directly, so they take no --hall")
        answer = _from_database(database or "", data_dir or Path()) if direct else partial(ask_hall, api)
        command(ask=partial(_ask, answer), **arguments)

    return with_record


def takes_private_record(command: Callable[..., None]) -> Callable[..., None]:
    """As `takes_record`, with the admin token if there is one. See `takes_viewer_api` for one that is refused."""

    @database_option
    @takes_viewer_api
    @wraps(command)
    def with_record(api: Api, database: str | None, **arguments: Any) -> None:
        if database is not None and is_given("url"):
            raise click.UsageError("--database reads the record directly, so it takes no --hall")
        direct = database is not None or (is_given("data_dir") and not names_a_hall())
        data_dir = click.get_current_context().params["data_dir"]
        answer = _from_database(database or "", data_dir) if direct else partial(ask_hall, api)
        command(ask=partial(_ask, answer), **arguments)

    with_record.__doc__ = f"{command.__doc__}\n\n{_DIRECT_HELP}"
    return with_record


def _ask(answer: _Answer, request_type: type[MatchmakerRequest], **fields: Any) -> Any:
    try:
        request = request_type(**{name: value for name, value in fields.items() if value not in (None, "")})
    except ValidationError as error:
        raise ClientError(explain(error)) from None
    return answer(request)


def ask_hall(api: Api, request: MatchmakerRequest) -> Any:
    if request.access == "admin" and not api.token:
        raise NoToken("this needs the admin token: give --admin-token-file, or the hall's --data-dir")
    path, fields = _PATHS[type(request)], request.model_dump(mode="json", exclude_defaults=True)
    # As a number, 0 would be left out.
    query = {name: str(value) for name, value in fields.items() if f"{{{name}}}" not in path}
    return api.get(path.format(**fields), **query)


def _from_database(url: str, data_dir: Path) -> _Answer:
    from gamehall_matchmaker.record.history import History  # SQLAlchemy is slow to import.

    handlers = History(url, data_dir).handlers()

    def answer(request: MatchmakerRequest) -> Any:
        with failing_to_read(url, data_dir):
            return handlers[type(request)](request)

    return answer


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
