"""`gamehall play`."""

import asyncio
import sys
from pathlib import Path

import click

from gamehall_clients.terminal.client import visit_hall
from gamehall_clients.terminal.pipe import Pipe
from gamehall_clients.terminal.prompt import Prompt

_REFUSED = 3


@click.command("play")
@click.argument("host", default="127.0.0.1")
@click.argument("port", type=click.IntRange(1, 65535), default=7402)
@click.option("--name", help="Log in at once with this name.")
@click.option("--auto", is_flag=True, help="After login, be paired automatically, game after game.")
def command(host: str, port: int, name: str | None, auto: bool) -> None:
    """Play and watch games in the terminal. HOST is 127.0.0.1 and PORT is 7402 unless given.

    Commands can also come from a pipe. Exits 1 if there is no hall or it goes away, and 3 if a piped command was
    refused.
    """
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    console = Prompt(Path(click.get_app_dir("gamehall")) / "history") if interactive else Pipe()
    refusals = asyncio.run(visit_hall(host, port, console, name=name, auto=auto))
    raise SystemExit(_REFUSED if refusals and not interactive else 0)
