"""`gamehall players`."""

import json
from pathlib import Path

import click

from gamehall.console import output_console
from gamehall.options.api import takes_api
from gamehall.options.roster import AFTER_REMOVAL, name_column_option, people_in, register, tokens_option
from gamehall.options.tournament import choice
from gamehall_clients import ClientError
from gamehall_clients.organiser import profiles, tables, tokens
from gamehall_clients.sdk.api import Api, Unavailable


def _no_full_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    if " " in name:
        raise ClientError("a name has no spaces; `gamehall players list` shows the name beside each full name")
    return name


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Register, list and remove names, give out their tokens, kick and mute."""


@command.command("import")
@click.argument("roster", type=Path)
@name_column_option
@click.option(
    "--public-names", is_flag=True, help="Let anyone see these people's full names in tournaments that have a --size."
)
@tokens_option
@takes_api(admin=True)
def import_(api: Api, roster: Path, name_column: str, public_names: bool, file: Path) -> None:
    """Register the people in ROSTER: a list of names, a CSV file, or an export of Moodle or Canvas.

    Importing again adds the new names, and leaves every token as it is.
    """
    register(api, people_in(roster, name_column), file, public=public_names)


@command.command("list")
@click.option("--format", "form", type=choice("table", "json"), default="table")
@takes_api(admin=True)
def list_(api: Api, form: str) -> None:
    """List the registered names, with their full names."""
    accounts = profiles.accounts(api)
    if form == "json":
        click.echo(json.dumps(accounts, indent=2))
    else:
        output_console().print(tables.accounts(accounts) if accounts else "Nobody is registered.")


@command.command()
@click.argument("name", callback=_no_full_name)
@tokens_option
@takes_api(admin=True)
def remove(api: Api, name: str, file: Path) -> None:
    """End NAME's token, disconnect it, and withdraw it from unfinished tournaments.

    Its games and results stay on record, so nobody else can have the name.
    """
    withdrawn = ", ".join(map(str, tokens.remove(api, name, file)))
    click.echo(f"{name} is removed" + (f", and withdrawn from tournament {withdrawn}" if withdrawn else ""))
    click.echo(AFTER_REMOVAL, err=True)


@command.command()
@click.argument("name", callback=_no_full_name)
@tokens_option
@takes_api(admin=True)
def reissue(api: Api, name: str, file: Path) -> None:
    """Give NAME a new token. The old one stops working, and whoever uses it is disconnected."""
    try:
        tokens.reissue(api, name, file)
    except Unavailable as error:
        raise ClientError(f"{error}; the old token may have stopped working, so reissue it again") from None
    click.echo(f"The new token of {name} is in {file}")


@command.command()
@click.argument("name", callback=_no_full_name)
@click.option("--reason", default="", metavar="TEXT", help="What the player and its opponent are told.")
@takes_api(admin=True)
def kick(api: Api, name: str, reason: str) -> None:
    """Disconnect NAME, who loses any game in progress. It is no ban: NAME can log in again."""
    kicked = api.post("/api/players/kick", {"name": name, "reason": reason})
    click.echo(f"{kicked['name']} is kicked")


@command.command()
@click.argument("name", callback=_no_full_name)
@takes_api(admin=True)
def mute(api: Api, name: str) -> None:
    """Refuse NAME's comments, until `unmute`."""
    is_present = api.post("/api/players/mute", {"name": name})["present"]
    click.echo(f"{name} is muted" if is_present else f"{name} is muted, though nobody has that name just now")


@command.command()
@click.argument("name", callback=_no_full_name)
@takes_api(admin=True)
def unmute(api: Api, name: str) -> None:
    """Let NAME comment again."""
    was_muted = api.post("/api/players/mute", {"name": name, "muted": False})["changed"]
    click.echo(f"{name} is no longer muted" if was_muted else f"{name} was not muted")
