import click

from gamehall_games.catalog import game_names
from gamehall_games.conformance import GAMES, check_installed
from gamehall_games.contract import GameFault


@click.command()
@click.argument("name", metavar="NAME", type=click.Choice(game_names()))
@click.option("--games", type=click.IntRange(1), default=GAMES, show_default=True, help="Random games to play.")
def command(name: str, games: int) -> None:
    """Check that an installed game keeps its contract with the hall."""
    try:
        check_installed(name, games)
    except GameFault as fault:
        raise click.ClickException(str(fault)) from None
    click.echo(f"{name} conforms")
