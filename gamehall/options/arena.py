"""The flags that several of an organiser's commands for arenas have."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

import click

from gamehall_clients import ClientError
from gamehall_clients.organiser.roster import read_text
from gamehall_clients.organiser.times import read_time, show_time
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.site import Site
from gamehall_proto.arena.spec import MAX_RULES_CHARACTERS

_SITE_VARIABLE: Final = "HALL_SITE"


def future_time(_context: click.Context, _parameter: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        moment = read_time(text, now := datetime.now(UTC))
    except ValueError as error:
        raise click.BadParameter(f"{text!r}: {error}") from None
    if moment <= now:
        raise click.BadParameter(f"{show_time(moment)} has passed")
    return moment


def _read_rules(_context: click.Context, _parameter: click.Parameter, file: Path | None) -> str | None:
    if file is None:
        return None
    try:
        rules = "\n".join(read_text(file).splitlines()).strip("\n")
    except ValueError:
        raise ClientError(f"{file} is not a short text; save the rules as plain text in UTF-8") from None
    if len(rules) > MAX_RULES_CHARACTERS:
        raise ClientError(f"{file} has {len(rules):,} characters, and the rules have at most {MAX_RULES_CHARACTERS:,}")
    return rules


arena_argument: Final = click.argument("number", type=click.IntRange(1, 2**53 - 1), metavar="ID")
rules_option: Final = click.option(
    "--rules", type=Path, metavar="FILE", callback=_read_rules, help="Your own words for the arena's page, as text."
)
deadline_option: Final = click.option(
    "--deadline",
    metavar="TIME",
    callback=future_time,
    help='Such as "2031-03-14 17:00". It is local time, unless you add a zone.',
)


def site_of(api: Api) -> Site:
    """Where a browser finds the hall. In a container, that is not where this command finds it."""
    if not (text := os.environ.get(_SITE_VARIABLE)):
        return Site("https" if api.tls else "http", api.host, api.port)
    try:
        return Site.parse(text, wants_tls=bool(api.tls))
    except ValueError as error:
        raise click.UsageError(f"{_SITE_VARIABLE}: {error}") from None


def page_of(api: Api, arena: int) -> str:
    return f"{site_of(api)}/arenas/{arena}"


def invitation_link(api: Api, arena: int, invitation: str) -> str:
    return f"{page_of(api, arena)}/join#{invitation}"
