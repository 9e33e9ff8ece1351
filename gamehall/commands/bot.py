"""`gamehall bot`."""

import logging
import traceback
from functools import partial
from pathlib import Path
from typing import Any

import click

from gamehall.local.folder_play.bridged import built, play_bridged
from gamehall.local.folder_play.clients import run_client
from gamehall.local.folder_play.python_file import load_bot
from gamehall.options.flags import is_given
from gamehall.options.hall import Hall
from gamehall.options.joining import join, joining_options
from gamehall.options.sandbox import Launching, takes_sandbox
from gamehall.stopping import run_until_stopped
from gamehall_clients import ClientError
from gamehall_clients.players.catalog import built_in, needs_legal
from gamehall_clients.programs.folder import program_in
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.program import Program
from gamehall_clients.relay import Relay
from gamehall_proto.escapes import escaped
from gamehall_proto.names import split_token

_FOR_BRIDGES = {
    "opponent": "--opponent",
    "wait": "--wait",
    "games": "--games",
    "assignments": "--option",
    "start_with": "--start-with",
}


@click.command(context_settings={"show_default": True})
@click.argument("file", metavar="[FOLDER|FILE]", required=False, type=Path)
@click.option("--game", required=True, help="The game to play, such as tictactoe.")
@click.option("--strategy", help="A built-in player, in place of a FOLDER or FILE.  [default: random]")
@click.option(
    "--start-with", type=click.IntRange(0, 5), metavar="N", help="Start the table at once, with N house players."
)
@joining_options
@takes_sandbox(default=False)
def command(file: Path | None, game: str, strategy: str | None, launching: Launching, **joining: Any) -> None:
    """Play with the program in a FOLDER, the function `choose(turn)` of a Python FILE, or a built-in player."""
    try:
        if file and strategy:
            raise ClientError(f"give a {'FOLDER' if file.is_dir() else 'FILE'} or --strategy, not both")
        if joining["start_with"] is not None and (joining["wait"] or joining["opponent"]):
            raise ClientError("--start-with sits down at a table, so it takes no --wait or --opponent")
        if file and file.is_dir():
            program = program_in(file, game.lower(), split_token(joining["name"] or "")[0])
            launching.check()
            with launching.launcher() as launcher:
                run_until_stopped(_play_program(program, launcher, game, **joining))
            return
        if launching.is_sandboxed:
            raise ClientError("--sandbox is for the program in a FOLDER")
        if file:
            run_until_stopped(join(load_bot(file), game, **joining))
            return
        strategy = (strategy or "random").lower()
        bot = built_in(game, strategy)
        run_until_stopped(join(bot, game, legal=needs_legal(game, strategy), echo=False, **joining))
    except ClientError as error:
        raise click.ClickException(escaped(f"{error}{_place(error.__cause__, file)}")) from None


async def _play_program(program: Program, launcher: Launcher, game: str, hall: Hall, **joining: Any) -> None:
    if not program.is_client:
        await play_bridged(await built(program, launcher), launcher, partial(join, game=game, hall=hall, **joining))
        return
    if given := [flag for name, flag in _FOR_BRIDGES.items() if is_given(name)]:
        raise ClientError(
            f"a client of the {program.protocol} protocol asks for its own games, so it takes no {given[0]}"
        )
    token = joining["token"].strip() or split_token(joining["name"] or "")[1]
    host, port, tls = hall.address("json_lines", has_token=bool(token))
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    relay = Relay(program.hall_protocol, host, port, program.name, token, tls)
    await run_client(await built(program, launcher), launcher, relay)


def _place(error: BaseException | None, file: Path | None) -> str:
    """The last line of the user's file through which an exception passed."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f" ({file}, line {lines[-1]})" if lines else ""
