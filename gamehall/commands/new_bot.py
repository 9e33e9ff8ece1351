"""`gamehall new-bot`."""

from pathlib import Path

import click

from gamehall.starters.folder import as_typed, write_folder
from gamehall_clients.programs.starters.languages import LANGUAGES
from gamehall_clients.programs.starters.readme import practice_command
from gamehall_clients.programs.starters.starter import starter_for


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--game", required=True, metavar="GAME", help="The game, such as tictactoe or chess.")
@click.option(
    "--language", default="python", metavar="NAME", help=f"One of {', '.join(each.name for each in LANGUAGES)}."
)
def command(folder: Path, game: str, language: str) -> None:
    """Write a first bot into a new FOLDER, with the game's rules and a sample turn."""
    starter = starter_for(game, language)
    write_folder(folder, starter.files)
    typed = as_typed(folder)
    lines = [
        f"Wrote {', '.join(starter.files)} in {typed}.",
        starter.state.replace("`", ""),
        f"README.md has the rules of {starter.game}. To play a game:",
        f"  {practice_command(starter.game, typed)}",
    ]
    click.echo("\n".join(lines))
