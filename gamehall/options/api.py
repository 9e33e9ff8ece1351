"""What the commands that use a hall's HTTP API have in common: how they find the hall and its admin token."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall.options.flags import is_given
from gamehall.options.hall import Hall, host_option, port_option, takes_hall
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, TokenRefused
from gamehall_clients.sdk.site import is_this_machine
from gamehall_matchmaker.queries.admin_token import FILE_NAME

_TOKEN_VARIABLE: Final = "HALL_ADMIN_TOKEN"
_MAX_TOKEN_BYTES: Final = 1024
_TOKEN_SOURCES: Final = f"--data-dir, --admin-token-file or {_TOKEN_VARIABLE}"
_DEFAULTS: Final = Settings()

_Command = Callable[..., None]

data_dir_option: Final = click.option(
    "--data-dir", type=Path, default=_DEFAULTS.data_dir, envvar="GAMEHALL_DATA_DIR", help="The data folder."
)
token_file_option: Final = click.option(
    "--admin-token-file",
    type=Path,
    metavar="FILE",
    help=f"Holds the token. Else it is ${_TOKEN_VARIABLE}, or else `{FILE_NAME}` in the data folder.",
)


def takes_api(*, admin: bool = False, required: bool = True) -> Callable[[_Command], _Command]:
    """Give a command the flags that find a hall, and pass it an `Api` as `api`.

    With `admin` it has the admin token; unless that is `required`, only if there is one to be had.
    """

    def decorate(command: _Command) -> _Command:
        @takes_hall(host_option(envvar="HALL_HOST"), port_option("web"))
        @wraps(command)
        def with_api(hall: Hall, **arguments: Any) -> None:
            if not admin:
                host, port, tls = hall.address("web")
                return command(api=Api(host, port, tls=tls), **arguments)
            with admin_access(hall, arguments.pop("admin_token_file"), arguments.pop("data_dir"), required) as api:
                return command(api=api, **arguments)

        if admin:
            data_dir_option(token_file_option(with_api))
        return with_api

    return decorate


@contextmanager
def admin_access(hall: Hall, file: Path | None, data_dir: Path, required: bool = True) -> Iterator[Api]:
    """If the hall refuses the data folder's token, the error says which file that was."""
    host, port, tls = hall.address("web")
    token = _admin_token(hall, file, data_dir, required)
    try:
        yield Api(host, port, token, tls)
    except TokenRefused as error:
        if token and token_folder(file, data_dir):
            raise TokenRefused(f"{error}: {host} port {port} was sent {data_dir / FILE_NAME}") from None
        raise


def takes_viewer_api(command: _Command) -> _Command:
    """As `takes_api`, for a command that anyone may run and that shows the organiser more.

    A token that was merely found in the usual folder may be another hall's. So it goes to no other machine, and if it
    is refused, the command runs without it.
    """

    @takes_api(admin=True, required=False)
    @wraps(command)
    def with_api(api: Api, **arguments: Any) -> None:
        if not api.token or _is_token_named():
            return command(api=api, **arguments)
        if is_this_machine(api.host):
            try:
                return command(api=api, **arguments)
            except TokenRefused:
                click.echo("The data folder's admin token is not this hall's, so you see what is public.", err=True)
        return command(api=replace(api, token=""), **arguments)

    return with_api


def token_folder(file: Path | None, data_dir: Path) -> Path | None:
    """The data folder, unless the token is given in some other way."""
    return None if file or os.environ.get(_TOKEN_VARIABLE) else data_dir


def read_admin_token(path: Path, advice: str = "") -> str:
    return read_token(path, "admin", advice)


def read_token(path: Path, kind: str, advice: str = "") -> str:
    try:
        with path.open("rb") as stream:
            return checked_token(stream.read(_MAX_TOKEN_BYTES).decode("utf-8-sig", "replace"), str(path), kind)
    except OSError as error:
        raise ClientError(f"cannot read the {kind} token from {path}: {error.strerror}{advice}") from None


def _is_token_named() -> bool:
    """Whether the user said which token to use. One that is merely found in the usual folder may be another hall's."""
    return is_given("data_dir") or is_given("admin_token_file") or bool(os.environ.get(_TOKEN_VARIABLE))


def _admin_token(hall: Hall, file: Path | None, data_dir: Path, required: bool) -> str:
    if hall.site and not (is_this_machine(hall.site.host) or _is_token_named()):
        if required:
            raise ClientError(f"{hall.site} may be another machine, so name its admin token: give {_TOKEN_SOURCES}")
        return ""
    if token_folder(file, data_dir):
        if not (required or os.access(data_dir / FILE_NAME, os.R_OK)):
            return ""
        return read_admin_token(data_dir / FILE_NAME, f"; give {_TOKEN_SOURCES}")
    return read_admin_token(file) if file else checked_token(os.environ[_TOKEN_VARIABLE], _TOKEN_VARIABLE)


def checked_token(token: str, source: str, kind: str = "admin") -> str:
    token = token.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ClientError(f"{source} does not hold the {kind} token, which is one line of ASCII")
    return token
