"""`gamehall practice`."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Final

import click

from gamehall.local.folder_play.bridged import built, play_bridged
from gamehall.local.folder_play.clients import practise_client
from gamehall.local.folder_play.opponent import house_bot
from gamehall.local.own_clients import admin_api, house_of
from gamehall.local.practice import BASE_PORTS, practice_settings, protocols_of
from gamehall.local.supervisor import StoppedEarly, open_hall
from gamehall.options.dialect import dialect_option
from gamehall.options.flags import is_given, split_assignments
from gamehall.options.sandbox import Launching, takes_sandbox
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_clients import Bot, Client, ClientError
from gamehall_clients.players.catalog import built_in, house_name, strategies_of
from gamehall_clients.players.seeded import seeded
from gamehall_clients.programs.folder import program_in
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.program import Program
from gamehall_clients.relay import Relay
from gamehall_games.catalog import find_game, load_game
from gamehall_games.contract import GameFault
from gamehall_proto.names import key_of, numbered
from gamehall_proto.seats import why_not_seats

_MAX_GAMES: Final = 500
"""Without clocks, the game of a bot that was killed stays open for it to resume."""
_POLL_S: Final = 0.05


@click.command(context_settings={"show_default": True})
@click.argument("game")
@click.argument("folder", required=False, type=Path)
@click.option(
    "--games", type=click.IntRange(1), default=1, metavar="N", help="How many games a FOLDER's program plays."
)
@click.option(
    "--opponent", default="random", metavar="PLAYER", help="A built-in player, such as perfect or blue, or a folder."
)
@click.option("--second", is_flag=True, help="Give the opponent the first seat.")
@click.option(
    "--seats", type=click.IntRange(2), metavar="N", help="In each game.  [default: the fewest that the game allows]"
)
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
@takes_sandbox(default=False)
def command(game: str, folder: Path | None, games: int, opponent: str, launching: Launching, **hall: Any) -> None:
    """Play the program in FOLDER against a house opponent, in a private hall.

    Without a FOLDER, every bot that asks the hall for GAME gets that opponent at once, until Ctrl-C.
    """
    if is_given("games") and not folder:
        raise click.ClickException("--games is for the program in a FOLDER")
    try:
        game = find_game(game)
        _check_seating(game, hall["seats"], second=hall["second"])
        split_assignments("--option", hall["assignments"])
        name, rival = _opponent(game, opponent, hall["seed"])
        program = program_in(folder, game) if folder else None
        if program and key_of(program.name) == key_of(name):
            program = replace(program, name=numbered(program.name, 2))
        if launching.is_sandboxed and not (program or isinstance(rival, Program)):
            raise click.ClickException("--sandbox is for the program in a FOLDER")
        launching.check()
        with practice_settings(game, is_private=bool(program), **hall) as settings, launching.launcher() as launcher:
            logs.configure("practice", settings.log)
            if program:
                work = partial(_practise, program, launcher, settings, game, games)
            else:
                work = partial(_stay_open, settings, game, name, hall["no_clock"])
            with suppress(StoppedEarly), open_hall(settings) as supervisor:
                supervisor.run(_beside_house(work, settings, launcher, game, name, rival))
    except GameFault as error:
        raise click.ClickException(str(error)) from None


def _check_seating(game: str, seats: int | None, *, second: bool) -> None:
    least, most = load_game(game).min_seats, load_game(game).max_seats
    if second and least < most:
        raise click.ClickException(f"--second does not apply to {game}, whose players are seated as they arrive")
    if seats and (objection := why_not_seats(game, range(least, most + 1), seats)):
        raise click.ClickException(f"--seats: {objection}")


def _opponent(game: str, text: str, seed: int | None) -> tuple[str, Bot | Program]:
    """With its name. A built-in player's name means that player, even if a folder has it too."""
    strategy = text.lower().removeprefix(f"{game}-")
    if strategy in strategies_of(game) or not (Path(text).exists() or "/" in text):
        return house_name(game, strategy), built_in(game, strategy) if seed is None else seeded(game, strategy, seed)
    program = program_in(Path(text), game)
    if program.is_client:
        raise ClientError(
            f"--opponent {text} is a client, which asks for its own games; give a stdio program or an engine"
        )
    return program.name, program


async def _beside_house(
    work: Callable[[], Awaitable[None]],
    settings: Settings,
    launcher: Launcher,
    game: str,
    name: str,
    bot: Bot | Program,
) -> None:
    async with AsyncExitStack() as stack:
        if isinstance(bot, Program):
            bot = await stack.enter_async_context(house_bot(await built(bot, launcher), launcher))
        house = house_of(settings, {(game, name): bot}, _MAX_GAMES)
        async with asyncio.TaskGroup() as tasks:
            playing = tasks.create_task(house.run())
            while not house.is_open:
                await asyncio.sleep(_POLL_S)
            await work()
            playing.cancel()


async def _practise(program: Program, launcher: Launcher, settings: Settings, game: str, games: int) -> None:
    program, port = await built(program, launcher), settings.open_ports()["json_lines"]

    async def play(bot: Bot, **terms: Any) -> None:
        await Client(bot, game, host=settings.host, port=port, name=program.name, **terms).run(games)

    if program.is_client:
        relay = Relay(program.hall_protocol, settings.host, port, program.name, "")
        failures = await practise_client(program, launcher, relay, admin_api(settings), games)
    else:
        failures = await play_bridged(program, launcher, play)
    if failures:
        raise ClientError(f"the program failed in {failures} of {games} games" if games > 1 else "the program failed")


async def _stay_open(settings: Settings, game: str, opponent: str, no_clock: bool) -> None:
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
    await asyncio.Event().wait()
