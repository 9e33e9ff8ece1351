"""What the commands that seat a program in a hall have in common: their flags and their report."""

import logging
from collections.abc import Callable
from typing import Any, Final

import click

from gamehall.options.flags import game_options
from gamehall.options.hall import Hall, host_option, port_option, takes_hall
from gamehall_clients import Bot, Client, ClientError, Result
from gamehall_proto.escapes import escaped
from gamehall_proto.names import split_token

_OPTIONS: Final = (
    click.option("--name", help="The name to play under."),
    click.option("--token", default="", envvar="HALL_TOKEN", show_envvar=True, help="The token of a registered name."),
    click.option("--opponent", metavar="NAME", help="Challenge this player instead of joining the queue."),
    click.option("--wait", is_flag=True, help="Ask for no game, and accept challenges."),
    click.option("--games", type=click.IntRange(1), metavar="N", help="Stop after this many games."),
    click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game."),
    takes_hall(host_option(), port_option("json_lines")),
)


def joining_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that `join` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


async def join(
    bot: Bot, game: str, *, hall: Hall, games: int | None, assignments: tuple[str, ...], **settings: Any
) -> None:
    """Play, and print each result."""
    if settings["wait"] and (settings["opponent"] or assignments):
        raise ClientError("--wait asks for no game, so it takes no --opponent or --option")
    options = game_options(assignments)
    has_token = bool(settings["token"] or split_token(settings["name"] or "")[1])
    host, port, tls = hall.address("json_lines", has_token=has_token)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings.setdefault("on_end", print_result)
    await Client(bot, game, host=host, port=port, tls=tls, options=options, **settings).run(games)


def print_result(result: Result) -> None:
    table = result.table
    others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat)
    parts = [f"game {table.game} against {others}: {result.result} ({result.message})"]
    if result.place and len(table.players) > 2:
        parts.append(f"place {result.place} of {len(table.players)}")
    if result.score is not None:
        parts.append(f"score {result.score}")
    click.echo(escaped(", ".join(parts)))
