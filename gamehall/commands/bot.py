"""`gamehall bot`."""

import asyncio
import json
import logging
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import click

from gamehall_clients import Bot, Client, ClientError, Result
from gamehall_clients.bots import PerGame
from gamehall_clients.connection import DEFAULT_HOST, DEFAULT_PORT
from gamehall_clients.players import built_in

_FUNCTION = "choose"


@click.command(context_settings={"show_default": True})
@click.argument("file", required=False, type=Path)
@click.option("--game", required=True, help="The game to play, such as tictactoe.")
@click.option("--strategy", help="A built-in player, in place of a FILE.  [default: random]")
@click.option("--name", help="The name to play under.")
@click.option("--token", default="", envvar="HALL_TOKEN", show_envvar=True, help="The token of a registered name.")
@click.option("--opponent", metavar="NAME", help="Challenge this player instead of joining the queue.")
@click.option("--wait", is_flag=True, help="Ask for no game, and accept challenges.")
@click.option("--games", type=click.IntRange(1), metavar="N", help="Stop after this many games.")
@click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game: size=8.")
@click.option("--host", default=DEFAULT_HOST, help="The hall's name or address.")
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, help="The hall's JSON port.")
def command(
    file: Path | None, game: str, strategy: str | None, games: int | None, assignments: tuple[str, ...], **settings: Any
) -> None:
    """Play with the function `choose(turn)` of a Python FILE, or with a built-in player."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        if file and strategy:
            raise ClientError("give a FILE or --strategy, not both")
        if settings["wait"] and (settings["opponent"] or assignments):
            raise ClientError("--wait asks for no game, so it takes no --opponent or --option")
        bot = _load(file) if file else built_in(game, (strategy or "random").lower())
        client = Client(bot, game, options=dict(map(_option, assignments)), on_end=_report, **settings)
        asyncio.run(client.run(games))
    except ClientError as error:
        raise click.ClickException(f"{error}{_place(error.__cause__, file)}") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _load(file: Path) -> Bot:
    if not file.is_file():
        raise ClientError(f"there is no file {file}")
    sys.path.insert(0, str(file.absolute().parent))  # As for a script, so that it can import its neighbours.
    try:
        bot = runpy.run_path(str(file)).get(_FUNCTION)
    except Exception as error:
        raise ClientError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    if isinstance(bot, PerGame) or callable(bot):
        return bot
    raise ClientError(f"{file} must define a function {_FUNCTION}(turn)")


def _option(assignment: str) -> tuple[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals:
        raise ClientError(f"--option {assignment}: write KEY=VALUE")
    try:
        return key.strip(), json.loads(text, parse_constant=str)
    except ValueError:
        return key.strip(), text.strip()


def _place(error: BaseException | None, file: Path | None) -> str:
    """The last line of the user's file through which an exception passed."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f" ({file}, line {lines[-1]})" if lines else ""


def _report(result: Result) -> None:
    table = result.table
    others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat)
    click.echo(f"game {table.game} against {others}: {result.result} ({result.message})")
