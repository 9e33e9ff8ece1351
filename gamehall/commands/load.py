"""`gamehall load`."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any, get_args

import click
from pydantic import ValidationError
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table

from gamehall.console import output_console
from gamehall.options.dialect import dialect_option
from gamehall.options.hall import Hall, host_option, takes_hall
from gamehall_clients.load import Plan, Summary, run_load
from gamehall_clients.load.plan import PORT_NAMES
from gamehall_proto.validation import as_flag, explain

_Command = Callable[..., None]


_PORT = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="Instead of --hall: the protocol's port; 0 for its usual one.",
)


def _plan_options(function: _Command) -> _Command:
    """An option for each described field of the plan."""
    for name, field in reversed(Plan.model_fields.items()):
        if field.description:
            kind = click.Choice(choices) if (choices := get_args(field.annotation)) else field.annotation
            default = None if field.default_factory else field.default
            option = click.option(
                as_flag([name]), type=kind, is_flag=kind is bool, default=default, help=field.description
            )
            function = option(function)
    return function


@click.command("load", context_settings={"show_default": True})
@_plan_options
@dialect_option
@takes_hall(host_option(), _PORT)
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON")
def command(as_json: bool, hall: Hall, **fields: Any) -> None:
    """Play a game on a hall with many bots, and report speed and errors.

    Exits 1 if there was any error. Ctrl-C ends the run early, with its summary.
    """
    plan = _plan(hall, {name: value for name, value in fields.items() if value is not None})
    stop = Event()
    signal.signal(signal.SIGINT, lambda *_: stop.set())
    with _progress(plan) as watch:
        summary = run_load(plan, watch, stop)
    if as_json:
        click.echo(summary.model_dump_json(indent=2))
    else:
        output_console(markup=False, emoji=False, highlight=False).print(_table(summary))
    raise SystemExit(1 if summary.errors else 0)


def _plan(hall: Hall, fields: dict[str, Any]) -> Plan:
    try:
        protocol = Plan(**fields).protocol
    except ValidationError as error:
        raise click.ClickException(explain(error, as_flag)) from None
    host, port, tls = hall.address(PORT_NAMES[protocol])
    return Plan(**fields, host=host, port=port, tls=bool(tls), tls_ca=click.get_current_context().params["tls_ca"])


@contextmanager
def _progress(plan: Plan) -> Iterator[Callable[[Summary], None]]:
    console = Console(stderr=True)
    columns = BarColumn(bar_width=16), TextColumn("{task.description}")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("starting", total=plan.ramp_s + plan.duration_s)

        def watch(summary: Summary) -> None:
            text = (
                f"{summary.playing:,} playing, {summary.games:,} games, "
                f"{summary.moves_per_s:,.0f} moves/s, {sum(summary.errors.values()):,} errors"
            )
            progress.update(task, completed=summary.elapsed_s, description=text)

        yield watch


def _table(summary: Summary) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_row(
        "Bots", f"{summary.bots:,}, of which {summary.bots_played:,} played, {summary.peak_playing:,} at once"
    )
    table.add_row("Processes", str(summary.processes))
    table.add_row("Games", f"{summary.games:,} finished in {summary.elapsed_s:.1f} s")
    table.add_row("Moves", f"{summary.moves:,}, at {summary.moves_per_s:,.0f} a second")
    if relay := summary.relay_ms:
        percentiles = f"p50 {relay.p50:.2f}, p90 {relay.p90:.2f}, p99 {relay.p99:.2f}, max {relay.max:.2f}"
        table.add_row("Relay, one way", f"{percentiles} ms ({relay.samples:,} moves)")
    table.add_row("Longest pause", f"{summary.longest_pause_ms:,.0f} ms beyond think time")
    table.add_row("Errors", f"{sum(summary.errors.values()):,}", style="red" if summary.errors else "green")
    for cause, count in summary.errors.items():
        table.add_row(f"  {cause}", f"{count:,}, such as: {summary.error_examples[cause]}")
    return table
