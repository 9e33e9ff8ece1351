"""What the commands that use a hall's HTTP API have in common: how they find the hall and its admin token."""

import os
import ssl
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall.joining import tls_options
from gamehall_bus.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.api import Api
from gamehall_matchmaker.admin_token import FILE_NAME

_TOKEN_VARIABLE: Final = "HALL_ADMIN_TOKEN"
_MAX_TOKEN_BYTES: Final = 1024
_DEFAULTS: Final = Settings()

_Command = Callable[..., None]


def takes_api(*, admin: bool = False) -> Callable[[_Command], _Command]:
    """Give a command `--host`, `--port` and TLS, pass it an `Api` as `api`, and show its `ClientError` as one line."""

    def decorate(command: _Command) -> _Command:
        @click.option("--host", default="127.0.0.1", help="The host of any gateway.")
        @click.option("--port", type=click.IntRange(1, 65535), default=_DEFAULTS.base_port, help="Its web port.")
        @tls_options
        @wraps(command)
        def with_api(host: str, port: int, tls: ssl.SSLContext | None, **arguments: Any) -> None:
            try:
                token = _admin_token(arguments.pop("admin_token_file"), arguments.pop("data_dir")) if admin else ""
                command(api=Api(host.strip("[]"), port, token, tls), **arguments)
            except ClientError as error:
                raise click.ClickException(str(error)) from None

        if admin:
            order = f"Else it is ${_TOKEN_VARIABLE}, or else `{FILE_NAME}` in the data folder."
            click.option("--admin-token-file", type=Path, metavar="FILE", help=f"Holds the token. {order}")(with_api)
            click.option(
                "--data-dir", type=Path, default=_DEFAULTS.data_dir, envvar="GAMEHALL_DATA_DIR", help="The data folder."
            )(with_api)
        return with_api

    return decorate


def _admin_token(file: Path | None, data_dir: Path) -> str:
    source, token = _TOKEN_VARIABLE, os.environ.get(_TOKEN_VARIABLE, "")
    if file or not token:
        source = str(path := file or data_dir / FILE_NAME)
        try:
            with path.open("rb") as stream:
                token = stream.read(_MAX_TOKEN_BYTES).decode("utf-8-sig", "replace")
        except OSError as error:
            advice = "" if file else f"; give --data-dir, --admin-token-file or {_TOKEN_VARIABLE}"
            raise ClientError(f"cannot read the admin token from {path}: {error.strerror}{advice}") from None
    token = token.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ClientError(f"{source} does not hold an admin token, which is one line of ASCII")
    return token
