"""`gamehall bot`."""

import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import click

from gamehall.options.joining import join, joining_options
from gamehall.stopping import run_until_stopped
from gamehall_clients import Bot, ClientError
from gamehall_clients.players.catalog import built_in
from gamehall_clients.sdk.bots import PerGame

_FUNCTION = "choose"


@click.command(context_settings={"show_default": True})
@click.argument("file", required=False, type=Path)
@click.option("--game", required=True, help="The game to play, such as tictactoe.")
@click.option("--strategy", help="A built-in player, in place of a FILE.  [default: random]")
@click.option(
    "--start-with", type=click.IntRange(0, 5), metavar="N", help="Start the table at once, with N house players."
)
@joining_options
def command(file: Path | None, game: str, strategy: str | None, **joining: Any) -> None:
    """Play with the function `choose(turn)` of a Python FILE, or with a built-in player."""
    try:
        if file and strategy:
            raise ClientError("give a FILE or --strategy, not both")
        if joining["start_with"] is not None and (joining["wait"] or joining["opponent"]):
            raise ClientError("--start-with sits down at a table, so it takes no --wait or --opponent")
        bot = _load(file) if file else built_in(game, (strategy or "random").lower())
        run_until_stopped(join(bot, game, **joining))
    except ClientError as error:
        raise click.ClickException(f"{error}{_place(error.__cause__, file)}") from None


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


def _place(error: BaseException | None, file: Path | None) -> str:
    """The last line of the user's file through which an exception passed."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f" ({file}, line {lines[-1]})" if lines else ""
