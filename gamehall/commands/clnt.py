"""`gamehall clnt`."""

from random import Random

import click

from gamehall.options.dialect import dialect_option
from gamehall_clients.corral.clnt import play_until_lost
from gamehall_clients.corral.strategies import STRATEGIES
from gamehall_proto.corral import Dialect


@click.command("clnt", context_settings={"help_option_names": ["--help"], "show_default": True})
@click.option("-h", "--host", default="127.0.0.1", help="The server's name or address.")
@click.option("-p", "--port", type=click.IntRange(1, 65535), default=7401, help="The server's Corral port.")
@click.option("--strategy", type=click.Choice(list(STRATEGIES), case_sensitive=False), default="random")
@click.option("--seed", type=int, help="Makes the player's choices repeatable.")
@dialect_option
def command(host: str, port: int, strategy: str, seed: int | None, dialect: Dialect) -> None:
    """Play Corral until a game is lost."""
    play_until_lost(host, port, dialect, STRATEGIES[strategy], Random(seed), click.echo)
