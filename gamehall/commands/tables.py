"""`gamehall tables`."""

from typing import Final

import click

from gamehall.console import output_console
from gamehall.options.api import takes_api
from gamehall_clients import ClientError
from gamehall_clients.organiser import tables
from gamehall_clients.sdk.api import Api
from gamehall_proto.seats import MAX_SEATS

_PATH: Final = "/api/tables"


@click.group(context_settings={"show_default": True})
def command() -> None:
    """List and start the tables at which players gather for a battle."""


@command.command("list")
@takes_api()
def list_(api: Api) -> None:
    """List the tables that are filling, oldest first."""
    filling = api.get_all(_PATH, "tables")
    output_console().print(tables.filling(filling) if filling else "No table is filling.")


@command.command()
@click.argument("table", type=click.IntRange(1), required=False)
@click.option("--house", type=click.IntRange(0, MAX_SEATS - 1), default=0, metavar="N", help="House players to add.")
@takes_api(admin=True)
def start(api: Api, table: int | None, house: int) -> None:
    """Start TABLE, or the only table that is filling."""
    table = table or _only_table(api)
    if game := api.post(f"{_PATH}/{table}/start", {"house": house})["game"]:
        click.echo(f"Table {table} has started as game {game}")
    else:
        click.echo(f"Table {table} will start, but is waiting for {'house players or ' if house else ''}a referee")


def _only_table(api: Api) -> int:
    numbers: list[int] = [each["table"] for each in api.get_all(_PATH, "tables")]
    if not numbers:
        raise ClientError("no table is filling")
    if len(numbers) > 1:
        raise ClientError(f"{len(numbers)} tables are filling; name one from `gamehall tables list`")
    return numbers[0]
