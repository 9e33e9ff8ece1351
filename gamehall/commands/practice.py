"""`gamehall practice`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import click

from gamehall.local.own_clients import house_of
from gamehall.local.practice import BASE_PORTS, practice_settings, protocols_of
from gamehall.local.supervisor import StoppedEarly, open_hall
from gamehall.options.dialect import dialect_option
from gamehall.options.flags import split_assignments
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_clients.house import House
from gamehall_clients.players.catalog import built_in, house_name
from gamehall_clients.players.seeded import seeded
from gamehall_games.catalog import game_names, load_game
from gamehall_games.contract import GameFault
from gamehall_proto.corral import Dialect

_MAX_GAMES: Final = 500
"""Without clocks, the game of a bot that was killed stays open for it to resume."""
_POLL_S: Final = 0.05


@click.command(context_settings={"show_default": True})
@click.argument("game")
@click.option("--opponent", default="random", metavar="PLAYER", help="A built-in player, such as perfect or blue.")
@click.option("--second", is_flag=True, help="Give the opponent the first seat.")
@click.option("--seed", type=click.IntRange(0, 2**64 - 1), metavar="N", help="Make every game the same game.")
@click.option("--no-clock", is_flag=True, help="Let a bot take as long as it likes, as in a debugger.")
@click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game.")
@click.option(
    "--base-port",
    type=click.IntRange(1, 65529),
    metavar="N",
    help=f"The first port.  [default: {BASE_PORTS.start}, or the next that is free]",
)
@dialect_option
def command(
    game: str,
    opponent: str,
    second: bool,
    seed: int | None,
    no_clock: bool,
    assignments: tuple[str, ...],
    base_port: int | None,
    dialect: Dialect,
) -> None:
    """Run a private hall in which every bot that asks for GAME gets a house opponent at once, until Ctrl-C."""
    game = game.lower()
    if game not in game_names():
        raise click.ClickException(f"there is no game called {game!r}, only {', '.join(game_names())}")
    if second and load_game(game).min_seats < load_game(game).max_seats:
        raise click.ClickException(f"--second does not apply to {game}, whose players are seated as they arrive")
    strategy = opponent.lower().removeprefix(f"{game}-")
    name = house_name(game, strategy)
    try:
        split_assignments("--option", assignments)
        players = {(game, name): built_in(game, strategy) if seed is None else seeded(game, strategy, seed)}
        with practice_settings(
            game,
            assignments=assignments,
            dialect=dialect,
            seed=seed,
            no_clock=no_clock,
            base_port=base_port,
            second=second,
        ) as settings:
            logs.configure("practice", settings.log)
            with suppress(StoppedEarly), open_hall(settings) as supervisor:
                house = house_of(settings, players, _MAX_GAMES)
                supervisor.run(_play(house, on_open=lambda: _welcome(settings, game, name, no_clock)))
    except GameFault as error:
        raise click.ClickException(str(error)) from None


async def _play(house: House, on_open: Callable[[], None]) -> None:
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(house.run())
        while not house.is_open:
            await asyncio.sleep(_POLL_S)
        on_open()


def _welcome(settings: Settings, game: str, opponent: str, no_clock: bool) -> None:
    ports, protocols = settings.open_ports(), protocols_of(game)
    lines = [f"The hall is open for practice at {game} against {opponent}. Ctrl-C closes it."]
    lines += [f"  {protocol:<10} {settings.host}:{ports[protocol]}" for protocol in [*protocols, "web"]]
    if load_game(game).tick_ms:
        if settings.seed is not None:
            lines.append("The seed fixes the start. What follows depends on the tick at which each input arrives.")
        if no_clock:
            lines.append("A real-time game cannot wait: a bot that is stopped keeps its seat, but the ticks go on.")
    trace = f"gamehall connect {protocols[0]} --name me --hall {settings.host}:{ports['web']} --trace"
    click.echo("\n".join([*lines, f"To see what your bot sends and gets, connect it through: {trace}"]))
