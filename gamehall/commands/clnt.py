"""`gamehall clnt`."""

from random import Random

import click

from gamehall.options.dialect import dialect_option
from gamehall.options.hall import Hall, host_option, port_option, takes_hall
from gamehall_clients.corral.clnt import play_until_lost
from gamehall_clients.corral.strategies import STRATEGIES
from gamehall_proto.corral import Dialect


@click.command("clnt", context_settings={"help_option_names": ["--help"], "show_default": True})
@click.option("--strategy", type=click.Choice(list(STRATEGIES), case_sensitive=False), default="random")
@click.option("--seed", type=int, help="Makes the player's choices repeatable.")
@dialect_option
@takes_hall(host_option("-h"), port_option("corral", "-p"), tls=False)
def command(hall: Hall, strategy: str, seed: int | None, dialect: Dialect) -> None:
    """Play Corral until a game is lost."""
    host, port, _ = hall.address("corral")
    play_until_lost(host, port, dialect, STRATEGIES[strategy], Random(seed), click.echo)
