"""`gamehall chess`."""

import click

from gamehall.options.hall import Hall, host_and_port_arguments, takes_hall
from gamehall.stopping import run_until_stopped
from gamehall_clients.blue import PERSONALITIES
from gamehall_clients.numeric.game import Player, play_game
from gamehall_clients.numeric.players import Computer, person
from gamehall_proto.names import split_token

_MAX_CLOCK_S = 7 * 24 * 3600


def _name(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if name is not None and not (name.strip() and name.isprintable()):
        raise click.BadParameter("a name is one line of text, and not empty")
    return name


@click.command("chess", context_settings={"show_default": True})
@click.option("--name", required=True, callback=_name, help="The name to play under.")
@click.option("--vs", metavar="NAME", callback=_name, help="Play a house player, such as blue, instead of queueing.")
@click.option("--ai", is_flag=True, help="Let Blue choose your moves.")
@click.option(
    "--personality", type=click.Choice(PERSONALITIES, case_sensitive=False), help="Blue's style; by default, any."
)
@click.option("--clock-s", type=click.FloatRange(0, _MAX_CLOCK_S), default=900, help="The hall's clock, for --ai.")
@click.option("--increment-s", type=click.FloatRange(0, _MAX_CLOCK_S), default=10, help="Its increment, for --ai.")
@click.option("--fen", is_flag=True, help="Print each position as one line of FEN instead of drawing it.")
@takes_hall(*host_and_port_arguments("chess"), tls=False)
def command(
    hall: Hall,
    name: str,
    vs: str | None,
    ai: bool,
    personality: str | None,
    clock_s: float,
    increment_s: float,
    fen: bool,
) -> None:
    """Play a game of chess on the numeric protocol.

    HOST and PORT name the hall's chess port, instead of --hall. By default it is the usual one on this machine.

    Type a move as e2e4 or Nf3, `moves` for the legal ones, or `resign`. Moves can also come from a pipe.
    """
    if personality and not ai:
        raise click.UsageError("--personality needs --ai")
    player: Player = Computer(personality, clock_s, increment_s) if ai else person
    host, port, _ = hall.address("chess", has_token=bool(split_token(name)[1]))
    run_until_stopped(play_game(host, port, f"{name} vs {vs}" if vs else name, player, as_fen=fen))
