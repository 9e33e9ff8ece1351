"""`gamehall new-game`."""

import sys
from pathlib import Path

import click

from gamehall.starters.folder import as_typed, write_folder
from gamehall.starters.game import game_files
from gamehall.starters.game_name import new_game_name


@click.command()
@click.argument("name")
@click.option("--folder", type=click.Path(path_type=Path), help="A new or empty folder to write.  [default: NAME]")
def command(name: str, folder: Path | None) -> None:
    """Write a game called NAME to start from, with a board and a test."""
    game = new_game_name(name)
    folder = folder or Path(name)
    write_folder(folder, game_files(game))
    # pip would look for a bare name in the package index.
    project = folder if folder.is_absolute() or not folder.name else f"./{folder}"
    lines = [
        f"Wrote the game {game} in {as_typed(folder)}. Install it, check it, and play it in a browser:",
        f"  {as_typed(sys.executable)} -m pip install --editable {as_typed(project)}",
        f"  gamehall check-game {game}",
        "  gamehall serve",
        f"It is a small dice game. Make it your own in src/{game}/rules.py. README.md says more.",
    ]
    click.echo("\n".join(lines))
