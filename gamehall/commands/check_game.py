import click

from gamehall_games.conformance.check import GAMES
from gamehall_games.conformance.installed import check_installed
from gamehall_games.contract import GameFault


@click.command()
@click.argument("name")
@click.option("--games", type=click.IntRange(1), default=GAMES, show_default=True, help="Random games to play.")
def command(name: str, games: int) -> None:
    """Check that an installed game keeps its contract with the hall."""
    try:
        report = check_installed(name, games)
    except GameFault as fault:
        raise click.ClickException(str(fault)) from None
    click.echo(f"{name} conforms\n{report.leaks}")
    for warning in report.warnings:
        click.echo(f"Warning: {warning}. The site will use its default.", err=True)
