"""`gamehall status`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from rich.table import Column, Table

from gamehall.console import output_console
from gamehall.options.api import read_token, takes_api
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, TokenRefused

_TIMEOUT_S = 10


@click.command(context_settings={"show_default": True})
@takes_api(admin=True, required=False)
@click.option("--metrics-token-file", type=Path, metavar="FILE", help="Holds the metrics token, to use instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the status as JSON.")
def command(api: Api, metrics_token_file: Path | None, as_json: bool) -> None:
    """Show a running hall's nodes, games, players, runners and rates.

    Exits 1 if there is no hall, or if no game can start in it. A hall with a metrics token asks for that or for the
    admin token.
    """
    if metrics_token_file:
        api = replace(api, token=read_token(metrics_token_file, "metrics"))
    status = _fetch(api)
    if as_json:
        click.echo(json.dumps(status, indent=2))
    else:
        console = output_console(markup=False, highlight=False)
        console.print(_node_table(status["nodes"]))
        console.print(_summary(status))
    if status["trouble"]:
        raise click.ClickException(f"nobody can play: {status['trouble']}")


def _fetch(api: Api) -> dict[str, Any]:
    """The token goes only to a hall that refuses without, since it may be another hall's."""
    api = replace(api, timeout_s=_TIMEOUT_S)
    try:
        answer = replace(api, token="").get("/api/status")
    except TokenRefused as refusal:
        if not api.token:
            raise ClientError(f"{refusal}; use --metrics-token-file, --admin-token-file or --data-dir") from None
        answer = api.get("/api/status")
    match answer:
        case {"nodes": list(), "trouble": str()}:
            return dict(answer)
    raise api.not_a_hall()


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
    if status.get("draining"):
        table.add_row("Draining", "no new game starts")
    table.add_row("Players", f"{status['players']:,} connected, {status['waiting']:,} waiting for an opponent")
    table.add_row("Games", f"{status['games']:,} live, {status['stranded']:,} waiting for a referee")
    table.add_row("Rates", f"{status['moves_per_s']:,.0f} moves and {status['games_per_s']:,.1f} games a second")
    table.add_row(f"In {status['uptime_s']:,.0f} s", f"{started:,} games started, {ended:,} ended, {void:,} void")
    table.add_row("", f"{status['hand_overs']:,} hand-overs, {status['evictions']:,} evictions")
    for node in status["nodes"]:
        if node.get("stopping"):
            table.add_row("Stopping", f"{node['name']} takes no new clients, and lets its games finish")
        if node.get("unlinked"):
            table.add_row("No link", f"between {node['name']} and {', '.join(node['unlinked'])}")
    if status.get("runners") or status.get("arenas"):
        _add_runners(table, status)
    table.add_row("Record", f"{status['record_backlog']:,} results waiting")
    if status["record_dropped"]:
        table.add_row("", f"{status['record_dropped']:,} rows that the database refused are in the spool folder")
    if status["record_trouble"]:
        table.add_row("", f"the database is out of order: {status['record_trouble']}")
    if status.get("disk_trouble"):
        table.add_row("Disk", status["disk_trouble"])
    return table


def _add_runners(table: Table, status: dict[str, Any]) -> None:
    held, done, undone = (sum(status[name].values()) for name in ("jobs", "jobs_done", "jobs_undone"))
    connected = f"{status['runners']:,} connected, with {status['runner_slots']:,} slots"
    table.add_row("Runners", connected if status["runners"] else "none is connected, so no arena builds or plays")
    table.add_row("Jobs", f"{held:,} under way, {done:,} done, {undone:,} given or taken back")
    for arena in status["arenas"]:
        state = ("closed" if arena["closed"] else "open") + (" and paused" if arena["paused"] else "")
        waiting = f"waiting versions: {arena['versions_waiting']:,}, games: {arena['games_to_play']:,}"
        table.add_row(f"Arena {arena['id']}", f"{state}, {arena['entrants']:,} entrants; {waiting}")
