"""What the commands that use a hall's HTTP API have in common: how they find the hall and its admin token."""

import os
import ssl
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click
from click.core import ParameterSource

from gamehall.options.flags import tls_options
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, TokenRefused
from gamehall_matchmaker.queries.admin_token import FILE_NAME

_TOKEN_VARIABLE: Final = "HALL_ADMIN_TOKEN"
_MAX_TOKEN_BYTES: Final = 1024
_THIS_MACHINE: Final = ("127.0.0.1", "::1", "localhost")
_DEFAULTS: Final = Settings()

_Command = Callable[..., None]

data_dir_option: Final = click.option(
    "--data-dir", type=Path, default=_DEFAULTS.data_dir, envvar="GAMEHALL_DATA_DIR", help="The data folder."
)


def takes_api(*, admin: bool = False, required: bool = True) -> Callable[[_Command], _Command]:
    """Give a command `--host`, `--port` and TLS, and pass it an `Api` as `api`.

    With `admin` it has the admin token; unless that is `required`, only if there is one to be had.
    """

    def decorate(command: _Command) -> _Command:
        @click.option("--host", default="127.0.0.1", envvar="HALL_HOST", help="The host of any gateway.")
        @click.option("--port", type=click.IntRange(1, 65535), default=_DEFAULTS.base_port, help="Its web port.")
        @tls_options
        @wraps(command)
        def with_api(host: str, port: int, tls: ssl.SSLContext | None, **arguments: Any) -> None:
            token = (
                _admin_token(arguments.pop("admin_token_file"), arguments.pop("data_dir"), required) if admin else ""
            )
            command(api=Api(host.strip("[]"), port, token, tls), **arguments)

        if admin:
            order = f"Else it is ${_TOKEN_VARIABLE}, or else `{FILE_NAME}` in the data folder."
            click.option("--admin-token-file", type=Path, metavar="FILE", help=f"Holds the token. {order}")(with_api)
            data_dir_option(with_api)
        return with_api

    return decorate


def takes_viewer_api(command: _Command) -> _Command:
    """As `takes_api`, for a command that anyone may run and that shows the organiser more.

    A token that was merely found in the usual folder may be another hall's. So it goes to no other machine, and if it
    is refused, the command runs without it.
    """

    @takes_api(admin=True, required=False)
    @wraps(command)
    def with_api(api: Api, **arguments: Any) -> None:
        if (
            not api.admin_token
            or is_given("data_dir")
            or is_given("admin_token_file")
            or os.environ.get(_TOKEN_VARIABLE)
        ):
            return command(api=api, **arguments)
        if api.host in _THIS_MACHINE:
            try:
                return command(api=api, **arguments)
            except TokenRefused:
                click.echo("The data folder's admin token is not this hall's, so you see what is public.", err=True)
        return command(api=replace(api, admin_token=""), **arguments)

    return with_api


def is_given(option: str) -> bool:
    """Whether the running command's option is on its command line."""
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


def token_folder(file: Path | None, data_dir: Path) -> Path | None:
    """The data folder, unless the token is given in some other way."""
    return None if file or os.environ.get(_TOKEN_VARIABLE) else data_dir


def read_admin_token(path: Path, advice: str = "") -> str:
    return read_token(path, "admin", advice)


def read_token(path: Path, kind: str, advice: str = "") -> str:
    try:
        with path.open("rb") as stream:
            return _checked(stream.read(_MAX_TOKEN_BYTES).decode("utf-8-sig", "replace"), str(path), kind)
    except OSError as error:
        raise ClientError(f"cannot read the {kind} token from {path}: {error.strerror}{advice}") from None


def _admin_token(file: Path | None, data_dir: Path, required: bool) -> str:
    if token_folder(file, data_dir):
        if not (required or os.access(data_dir / FILE_NAME, os.R_OK)):
            return ""
        return read_admin_token(data_dir / FILE_NAME, f"; give --data-dir, --admin-token-file or {_TOKEN_VARIABLE}")
    return read_admin_token(file) if file else _checked(os.environ[_TOKEN_VARIABLE], _TOKEN_VARIABLE)


def _checked(token: str, source: str, kind: str = "admin") -> str:
    token = token.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ClientError(f"{source} does not hold the {kind} token, which is one line of ASCII")
    return token
