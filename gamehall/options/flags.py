"""Flags that several of the client commands take: TLS, and KEY=VALUE options."""

import ssl
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from pydantic_core import from_json, to_json

from gamehall_clients import ClientError


def tls_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--tls` and `--tls-ca`, and pass it an `ssl.SSLContext` or `None` as `tls`."""

    @click.option("--tls", is_flag=True, help="Connect with TLS.")
    @click.option("--tls-ca", type=Path, metavar="FILE", help="Use TLS, and trust only this PEM file's certificates.")
    @wraps(command)
    def with_tls(tls: bool, tls_ca: Path | None, **arguments: Any) -> None:
        try:
            context = ssl.create_default_context(cafile=tls_ca) if tls or tls_ca else None
        except ssl.SSLError:
            raise click.ClickException(f"--tls-ca {tls_ca} holds no certificate in PEM form") from None
        except OSError as error:
            raise click.ClickException(f"cannot read --tls-ca {tls_ca}: {error.strerror}") from None
        command(tls=context, **arguments)

    return with_tls


def game_options(assignments: tuple[str, ...]) -> dict[str, Any]:
    return {key: _value(text) for key, text in split_assignments("--option", assignments).items()}


def split_assignments(flag: str, assignments: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ClientError(f"{flag} {assignment}: write KEY=VALUE")
        values[key.strip()] = text.strip()
    return values


def _value(text: str) -> Any:
    """What JSON cannot carry, such as 1e999, stays text, for the game to refuse by name."""
    try:
        return from_json(to_json(from_json(text.encode())), allow_inf_nan=False)
    except ValueError:
        return text
