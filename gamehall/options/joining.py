"""What the commands that seat a program in a hall have in common: their flags and their report."""

import logging
from collections.abc import Callable
from typing import Any, Final

import click

from gamehall.options.flags import game_options, tls_options
from gamehall_clients import Bot, Client, ClientError, Result
from gamehall_clients.sdk.connection import DEFAULT_HOST, DEFAULT_PORT

_OPTIONS: Final = (
    click.option("--name", help="The name to play under."),
    click.option("--token", default="", envvar="HALL_TOKEN", show_envvar=True, help="The token of a registered name."),
    click.option("--opponent", metavar="NAME", help="Challenge this player instead of joining the queue."),
    click.option("--wait", is_flag=True, help="Ask for no game, and accept challenges."),
    click.option("--games", type=click.IntRange(1), metavar="N", help="Stop after this many games."),
    click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game."),
    click.option("--host", default=DEFAULT_HOST, help="The hall's name or address."),
    click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, help="The hall's JSON port."),
)


def joining_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that `join` takes."""
    command = tls_options(command)
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


async def join(bot: Bot, game: str, *, games: int | None, assignments: tuple[str, ...], **settings: Any) -> None:
    """Play, and print each result."""
    if settings["wait"] and (settings["opponent"] or assignments):
        raise ClientError("--wait asks for no game, so it takes no --opponent or --option")
    options = game_options(assignments)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    await Client(bot, game, options=options, on_end=_report, **settings).run(games)


def _report(result: Result) -> None:
    table = result.table
    others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat)
    click.echo(f"game {table.game} against {others}: {result.result} ({result.message})")
