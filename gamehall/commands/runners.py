"""`gamehall runners`."""

import secrets
from pathlib import Path

import click

from gamehall.console import output_console
from gamehall.options.api import takes_api
from gamehall.options.exports import write_new
from gamehall_clients import ClientError
from gamehall_clients.organiser import arena_views
from gamehall_clients.organiser.retries import post_again_if_lost
from gamehall_clients.sdk.api import Api, Unavailable, Unreachable
from gamehall_proto.tokens import hash_token


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Give out and revoke the tokens of runners on other machines."""


@command.command()
@click.argument("name")
@click.option("--output", type=Path, metavar="FILE", help="Write the token to this new file, which only you can read.")
@takes_api(admin=True)
def add(api: Api, name: str, output: Path | None) -> None:
    """Make a token called NAME, and print it. The hall keeps only its hash, so it cannot be shown again."""
    token = secrets.token_hex(24)
    if output:
        write_new(f"{token}\n".encode(), output)
    try:
        post_again_if_lost(api, "/api/runners", {"name": name, "hash": hash_token(token)})
    except ClientError as error:
        if output:
            output.unlink()
        if isinstance(error, Unavailable) and not isinstance(error, Unreachable):
            error.add_note(f"If `gamehall runners list` shows {name}, revoke it before you try again.")
        raise
    if not output:
        click.echo(token)
    advice = f"Copy {output} to the other machine" if output else "Put it in a file on the other machine"
    click.echo(f"{advice}, and run there: gamehall runner --hall URL --token-file FILE", err=True)


@command.command("list")
@takes_api(admin=True)
def list_(api: Api) -> None:
    """List the tokens, each with the runners that use it now."""
    tokens = api.get("/api/runners")["tokens"]
    output_console().print(arena_views.runner_tokens(tokens) if tokens else "There are no runners' tokens.")


@command.command()
@click.argument("name")
@takes_api(admin=True)
def revoke(api: Api, name: str) -> None:
    """End the token called NAME. The jobs of its runners are given to others."""
    api.post("/api/runners/revoke", {"name": name})
    click.echo(f"The token {name} is revoked.")
