"""`gamehall connections`."""

import json
import os
from dataclasses import replace
from typing import Any

import click

from gamehall.options.api import takes_api
from gamehall_clients.connection_log import describe
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.errors import HallError
from gamehall_proto.names import UNNAMED, check_name


@click.command(context_settings={"show_default": True})
@click.option("--name", help="Whose connections to show.")
@click.option("--unnamed", is_flag=True, help="Show those that gave no name. It needs the admin token.")
@click.option("--json", "as_json", is_flag=True, help="Print the hall's answer as JSON.")
@takes_api(admin=True, required=False)
def command(api: Api, name: str | None, unnamed: bool, as_json: bool) -> None:
    """Show the hall's account of a name's recent connections, newest first.

    A registered name needs its token in $HALL_TOKEN, or else the admin token.
    """
    if unnamed == (name is not None):
        raise click.UsageError("give either --name or --unnamed")
    try:
        name = UNNAMED if name is None else check_name(name)
    except HallError as error:
        raise ClientError(f"--name: {error}") from None
    answer = _ask_as_admin(api, name) if unnamed else _ask(api, name, os.environ.get("HALL_TOKEN", "").strip())
    if as_json:
        click.echo(json.dumps(answer, indent=2))
    else:
        click.echo("\n\n".join(map(describe, answer["connections"])) or "The hall remembers no such connection.")


def _ask(api: Api, name: str, token: str) -> Any:
    """The admin token comes last, since one that was found in the data folder may be another hall's."""
    try:
        return replace(api, token="").post("/api/connections", {"name": name, "token": token})
    except ClientError as refusal:
        if token or not api.token or isinstance(refusal, Unavailable):
            raise
        try:
            return _ask_as_admin(api, name)
        except ClientError as error:
            raise ClientError(f"{refusal}. The admin token was tried too: {error}") from None


def _ask_as_admin(api: Api, name: str) -> Any:
    return api.get("/api/connections", name=name)
