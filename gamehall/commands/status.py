"""`gamehall status`."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any

import click
from rich.console import Console
from rich.table import Column, Table

from gamehall_bus import addresses
from gamehall_bus.settings import Settings

_TIMEOUT_S = 10
_MAX_ANSWER_BYTES = 1 << 22


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The host of any gateway.")
@click.option("--port", type=click.IntRange(1, 65535), default=Settings().open_ports()["web"], help="Its web port.")
@click.option("--json", "as_json", is_flag=True, help="Print the status as JSON.")
def command(host: str, port: int, as_json: bool) -> None:
    """Show a running hall's nodes, games, players and rates.

    Exits 1 if there is no hall, or if no game can start in it.
    """
    status = _fetch(host.strip("[]"), port)
    if as_json:
        click.echo(json.dumps(status, indent=2))
    else:
        console = Console(markup=False, highlight=False)
        console.print(_node_table(status["nodes"]))
        console.print(_summary(status))
    if status["trouble"]:
        raise click.ClickException(f"nobody can play: {status['trouble']}")


def _fetch(host: str, port: int) -> dict[str, Any]:
    address = addresses.join(host, port)
    try:
        with closing(HTTPConnection(addresses.resolve(host), port, timeout=_TIMEOUT_S)) as connection:
            connection.request("GET", "/api/status")
            response = connection.getresponse()
            answer = json.loads(response.read(_MAX_ANSWER_BYTES))
    except (HTTPException, ValueError):
        answer = None
    except OSError as error:
        raise click.ClickException(f"no hall answers at {address}: {error.strerror or error}") from None
    match answer:
        case {"nodes": list(), "trouble": str()}:
            return dict(answer)
        case {"error": str(cause)} if response.status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise click.ClickException(f"the hall at {address} has no status: {cause}")
    raise click.ClickException(f"{address} is not the web port of a hall")


def _node_table(nodes: list[dict[str, Any]]) -> Table:
    figures = (Column(header, justify="right") for header in ("Games", "Players", "Moves/s", "Lag ms"))
    table = Table(Column("Node", overflow="fold"), *figures)
    for node in nodes:
        players = f"{sum(node['sessions'].values()):,}" if node["role"] in ("gateway", "web") else ""
        moves = f"{node['moves_per_s']:,.0f}" if node["role"] == "referee" else ""
        table.add_row(node["name"], f"{node['games']:,}", players, moves, f"{node['lag_ms']:,}")
    return table


def _summary(status: dict[str, Any]) -> Table:
    started, ended, void = (sum(status[f"games_{what}"].values()) for what in ("started", "ended", "void"))
    table = Table.grid(padding=(0, 2))
    table.add_row("Players", f"{status['players']:,} connected, {status['waiting']:,} waiting for an opponent")
    table.add_row("Games", f"{status['games']:,} live, {status['stranded']:,} waiting for a referee")
    table.add_row("Rates", f"{status['moves_per_s']:,.0f} moves and {status['games_per_s']:,.1f} games a second")
    table.add_row(f"In {status['uptime_s']:,.0f} s", f"{started:,} games started, {ended:,} ended, {void:,} void")
    table.add_row("", f"{status['hand_overs']:,} hand-overs, {status['evictions']:,} evictions")
    table.add_row("Record", f"{status['record_backlog']:,} results waiting, {status['record_dropped']:,} lost")
    if status["record_trouble"]:
        table.add_row("", f"the database is out of order: {status['record_trouble']}")
    return table
