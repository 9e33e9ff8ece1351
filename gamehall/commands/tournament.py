"""`gamehall tournament`."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

import click
from rich.console import Console
from rich.live import Live

from gamehall.organising import takes_api
from gamehall.tournament_options import choice, takes_spec
from gamehall_clients import ClientError
from gamehall_clients.api import Api, Unavailable, Unreachable
from gamehall_clients.organiser import tables
from gamehall_clients.organiser.roster import read_roster
from gamehall_proto.tournament import Report

_POLL_S: Final = 1
_RETRY_CREATE_S: Final = 15
_RETRY_FOLLOW_S: Final = 300

_number = click.argument("number", type=click.IntRange(1), metavar="ID")


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Run leagues, cups and Swiss tournaments."""


@command.command()
@click.argument("names", nargs=-1)
@click.option("--roster", "file", type=Path, metavar="FILE", help="The entrants, as for `gamehall players import`.")
@click.option("--size", type=int, metavar="N", help="Enter the next N to arrive, and start when they have.")
@takes_spec
@takes_api(admin=True)
def create(api: Api, names: tuple[str, ...], file: Path | None, spec: dict[str, Any]) -> None:
    """Create a tournament for NAMES, a --roster or a --size, and print its ID."""
    spec["roster"] = [*(entry["name"] for entry in (read_roster(file) if file else ())), *names]
    body = {"spec": spec, "nonce": secrets.token_hex()}
    number = _retried(lambda: api.post("/api/tournaments", body), _RETRY_CREATE_S, but=Unreachable)["id"]
    click.echo(number)
    if spec["roster"]:
        click.echo(f"Start it with: gamehall tournament start {number}", err=True)


@command.command("list")
@takes_api()
def list_(api: Api) -> None:
    """List the tournaments, newest first."""
    summaries = api.get_all("/api/tournaments", "tournaments")
    Console().print(tables.listing(summaries) if summaries else "There are no tournaments.")


@command.command()
@_number
@click.option("--follow", is_flag=True, help="Keep it up to date until it is over.")
@takes_api()
def show(api: Api, number: int, follow: bool) -> None:
    """Show the progress, the standings, and the cross-table or the bracket."""
    console, report = Console(), _report(api, number)
    if follow:
        with Live(console=console, auto_refresh=False, transient=True) as live:
            while report.head.status not in ("finished", "cancelled"):
                live.update(tables.overview(report, console.width), refresh=True)
                time.sleep(_POLL_S)
                report = _retried(lambda: _report(api, number), _RETRY_FOLLOW_S)
    console.print(tables.overview(report, console.width))


@command.command()
@_number
@takes_api(admin=True)
def start(api: Api, number: int) -> None:
    """Start an open tournament, with the entrants that it has."""
    started = api.post(f"/api/tournaments/{number}/start")
    click.echo(f"Tournament {number} has started: {started['entrants']} entrants, {started['rounds']} rounds")


@command.command()
@_number
@takes_api(admin=True)
def cancel(api: Api, number: int) -> None:
    """End a tournament for good. Games under way are played out, and do not count in it."""
    api.post(f"/api/tournaments/{number}/cancel")
    click.echo(f"Tournament {number} is cancelled")


@command.command()
@_number
@click.option("--format", "form", type=choice("csv", "json"), default="csv")
@takes_api()
def export(api: Api, number: int, form: str) -> None:
    """Print the standings as CSV, or the whole tournament as JSON."""
    report = _report(api, number)
    text = tables.standings_csv(report) if form == "csv" else f"{report.model_dump_json(indent=2)}\n"
    click.echo(text.encode(), nl=False)


def _report(api: Api, number: int) -> Report:
    return Report.model_validate(api.get(f"/api/tournaments/{number}"))


def _retried(call: Callable[[], Any], patience_s: float, but: type[ClientError] | None = None) -> Any:
    """Outlast a restart of the hall."""
    give_up_at = time.monotonic() + patience_s
    while True:
        try:
            return call()
        except Unavailable as error:
            if type(error) is but or time.monotonic() > give_up_at:
                raise
        time.sleep(_POLL_S)
