"""`gamehall play`."""

import asyncio
import sys
from pathlib import Path

import click

from gamehall.options.hall import Hall, host_and_port_arguments, takes_hall
from gamehall_clients.terminal.client import run_session
from gamehall_clients.terminal.pipe import Pipe
from gamehall_clients.terminal.prompt import Prompt
from gamehall_proto.names import split_token

_REFUSED = 3


@click.command("play")
@click.option("--name", help="Log in at once with this name.")
@click.option("--auto", is_flag=True, help="After login, be paired automatically, game after game.")
@takes_hall(*host_and_port_arguments("text"), tls=False)
def command(hall: Hall, name: str | None, auto: bool) -> None:
    """Play and watch games in the terminal.

    HOST and PORT name the hall's text port, instead of --hall. By default it is the usual one on this machine.

    Commands can also come from a pipe. Exits 1 if there is no hall or it goes away, and 3 if a piped command was
    refused.
    """
    host, port, _ = hall.address("text", has_token=bool(split_token(name or "")[1]))
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    console = Prompt(Path(click.get_app_dir("gamehall")) / "history") if interactive else Pipe()
    refusals = asyncio.run(run_session(host, port, console, name=name, auto=auto, sends_tokens=not hall.given.tls))
    raise SystemExit(_REFUSED if refusals and not interactive else 0)
