"""`gamehall tournament`."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

import click
from rich.console import Console
from rich.live import Live

from gamehall.joining import game_options
from gamehall.organising import takes_api
from gamehall_clients import ClientError
from gamehall_clients.api import Api, Unavailable, Unreachable
from gamehall_clients.organiser import tables
from gamehall_clients.organiser.roster import read_roster
from gamehall_proto.tournament import Report, Spec

_POLL_S: Final = 1
_RETRY_CREATE_S: Final = 15
_RETRY_FOLLOW_S: Final = 300
_CLOCKS: Final = ("clock_s", "increment_s", "move_timeout_s")

_number = click.argument("number", type=click.IntRange(1), metavar="ID")


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _seconds(flag: str, description: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    name = f"{flag.removeprefix('--').replace('-', '_')}_s"
    default = Spec.model_fields[name].default if name in Spec.model_fields else None
    return click.option(flag, name, type=float, default=default, metavar="SECONDS", help=description)


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Run leagues, cups and Swiss tournaments."""


@command.command()
@click.argument("names", nargs=-1)
@click.option("--game", required=True, help="A game for two, such as chess.")
@click.option("--roster", "file", type=Path, metavar="FILE", help="The entrants, as for `gamehall players import`.")
@click.option("--size", type=int, metavar="N", help="Enter the next N to arrive, and start when they have.")
@click.option("--title", default="", help="What to call it.")
@click.option("--format", type=_choice("league", "cup", "swiss"), default="league")
@click.option("--rules", type=_choice("usual", "strict"), default="usual", help="For draws, byes and forfeits.")
@click.option("--rounds", type=int, metavar="N", help="For a Swiss.  [default: enough to find a winner]")
@click.option("--games-per-pairing", type=int, default=1, metavar="N", help="Seats alternate.")
@_seconds("--clock", "Each player's time for a game.")
@_seconds("--increment", "Added to the clock after each move.")
@_seconds("--move-timeout", "Time for one move.")
@click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game.")
@_seconds("--absent-wait", "How long an entrant may be away before it forfeits.")
@_seconds("--busy-wait", "How long a game waits for an entrant who is here but not free.")
@click.option("--default-player", default="", metavar="NAME", help="The house player that plays for default players.")
@click.option("--seed", type=int, metavar="N", help="For the coin.")
@takes_api(admin=True)
def create(api: Api, names: tuple[str, ...], file: Path | None, assignments: tuple[str, ...], **spec: Any) -> None:
    """Create a tournament for NAMES, a --roster or a --size, and print its ID."""
    spec["roster"] = [*(entry["name"] for entry in (read_roster(file) if file else ())), *names]
    clocks = {key: seconds for key in _CLOCKS if (seconds := spec.pop(key)) is not None}
    spec["options"] = game_options(assignments) | clocks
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
@click.option("--format", "form", type=_choice("csv", "json"), default="csv")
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
