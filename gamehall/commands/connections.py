"""`gamehall connections`."""

import json
import os
from dataclasses import replace
from urllib.parse import urlencode

import click

from gamehall.organising import takes_api
from gamehall_clients.api import Api
from gamehall_clients.connection_log import describe
from gamehall_clients.dial import ClientError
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
    token = os.environ.get("HALL_TOKEN", "").strip()
    if unnamed or (api.admin_token and not token):
        answer = api.get(f"/api/connections?{urlencode({'name': name})}")
    else:
        answer = replace(api, admin_token="").post("/api/connections", {"name": name, "token": token})
    if as_json:
        click.echo(json.dumps(answer, indent=2))
    else:
        click.echo("\n\n".join(map(describe, answer["connections"])) or "The hall remembers no such connection.")
