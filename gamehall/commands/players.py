"""`gamehall players`."""

from pathlib import Path

import click

from gamehall.organising import takes_api
from gamehall_clients import ClientError
from gamehall_clients.api import Api, Unavailable
from gamehall_clients.organiser import tokens
from gamehall_clients.organiser.roster import read_roster

_tokens_file = click.option(
    "--tokens", "file", type=Path, default="tokens.csv", metavar="FILE", help="Where the tokens are kept."
)


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Register names, give out their tokens, kick and mute."""


@command.command("import")
@click.argument("roster", type=Path)
@_tokens_file
@takes_api(admin=True)
def import_(api: Api, roster: Path, file: Path) -> None:
    """Register the names in ROSTER: a CSV file with a `name` column, or a list of names.

    Importing again adds the new names, and leaves every token as it is.
    """
    entries = read_roster(roster)
    elsewhere = tokens.register(api, entries, file)
    click.echo(f"{len(entries) - len(elsewhere)} of {len(entries)} names have their tokens in {file}")
    if elsewhere:
        click.echo(f"Already registered, with a token that is not there: {', '.join(elsewhere)}", err=True)


@command.command()
@click.argument("name")
@_tokens_file
@takes_api(admin=True)
def reissue(api: Api, name: str, file: Path) -> None:
    """Give NAME a new token. The old one stops working, and whoever uses it is disconnected."""
    try:
        tokens.reissue(api, name, file)
    except Unavailable as error:
        raise ClientError(f"{error}; the old token may have stopped working, so reissue it again") from None
    click.echo(f"The new token of {name} is in {file}")


@command.command()
@click.argument("name")
@click.option("--reason", default="", metavar="TEXT", help="What the player and its opponent are told.")
@takes_api(admin=True)
def kick(api: Api, name: str, reason: str) -> None:
    """Disconnect NAME, who loses any game in progress. It is no ban: NAME can log in again."""
    kicked = api.post("/api/players/kick", {"name": name, "reason": reason})
    click.echo(f"{kicked['name']} is kicked")


@command.command()
@click.argument("name")
@takes_api(admin=True)
def mute(api: Api, name: str) -> None:
    """Refuse NAME's comments, until `unmute`."""
    is_present = api.post("/api/players/mute", {"name": name})["present"]
    click.echo(f"{name} is muted" if is_present else f"{name} is muted, though nobody has that name just now")


@command.command()
@click.argument("name")
@takes_api(admin=True)
def unmute(api: Api, name: str) -> None:
    """Let NAME comment again."""
    was_muted = api.post("/api/players/mute", {"name": name, "muted": False})["changed"]
    click.echo(f"{name} is no longer muted" if was_muted else f"{name} was not muted")
