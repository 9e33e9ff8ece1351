"""The flags with which a command that starts a hall of its own opens that hall's site."""

import os
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall.local.own_site import OwnSite
from gamehall.options.hall import PORT
from gamehall.options.settings import read_settings

SITE_PARAMETERS: Final = ("web_port", "web_host", "keep_open")
_SITE_SETTINGS: Final = ("title", "welcome", "web", "per_address")

_Command = Callable[..., None]


def takes_site(command: _Command) -> _Command:
    """Give a command `--web-port`, `--web-host` and `--keep-open`, and pass it an `OwnSite` as `site`."""

    @click.option("--web-port", type=PORT, metavar="PORT", help="Serve the site on this port, and keep it open.")
    @click.option(
        "--web-host",
        metavar="ADDRESS",
        help="Let other machines watch, on this interface: 0.0.0.0 is all.  [default: only this machine]",
    )
    @click.option(
        "--keep-open/--no-keep-open",
        default=None,
        show_default=False,
        help="Keep the site open after the last game, until Ctrl-C.  [default: with --web-port or --web-host]",
    )
    @wraps(command)
    def with_site(web_port: int | None, web_host: str | None, keep_open: bool | None, **arguments: Any) -> None:
        stays_open = bool(web_port or web_host) if keep_open is None else keep_open
        command(site=OwnSite(web_host or "", web_port, stays_open), **arguments)

    return with_site


def site_settings(config: Path | None, assignments: Sequence[str]) -> dict[str, Any]:
    """Those of the user's settings that are about the site. The others may name a real hall's database or nodes."""
    for assignment in assignments:
        if assignment.partition("=")[0].partition(".")[0].strip().lower().replace("-", "_") not in _SITE_SETTINGS:
            raise click.UsageError(f"--set {assignment:.40}: only title, welcome, web.* and per_address.* apply here")
    variables = tuple(f"GAMEHALL_{key.upper()}" for key in _SITE_SETTINGS)
    if not (config or assignments or any(name.startswith(variables) for name in os.environ)):
        return {}  # Reading settings takes a while.
    return read_settings(config, list(assignments)).model_dump(include=set(_SITE_SETTINGS), exclude_unset=True)
