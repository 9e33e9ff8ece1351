"""What the commands that seat a program in a hall have in common: their flags, their report and how they stop."""

import asyncio
import json
import logging
import signal
import ssl
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall_clients import Bot, Client, ClientError, Result
from gamehall_clients.connection import DEFAULT_HOST, DEFAULT_PORT

_STOP_SIGNALS: Final = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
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


def tls_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--tls` and `--tls-ca`, and pass it an `ssl.SSLContext` or `None` as `tls`."""

    @click.option("--tls", is_flag=True, help="Connect with TLS.")
    @click.option("--tls-ca", type=Path, metavar="FILE", help="Use TLS, and trust only this PEM file's certificates.")
    @wraps(command)
    def with_tls(tls: bool, tls_ca: Path | None, **arguments: Any) -> None:
        try:
            context = ssl.create_default_context(cafile=tls_ca) if tls or tls_ca else None
        except ssl.SSLError:
            raise click.ClickException(f"--tls-ca {tls_ca} holds no certificate in PEM form") from None
        except OSError as error:
            raise click.ClickException(f"cannot read --tls-ca {tls_ca}: {error.strerror}") from None
        command(tls=context, **arguments)

    return with_tls


async def join(bot: Bot, game: str, *, games: int | None, assignments: tuple[str, ...], **settings: Any) -> None:
    """Play, and print each result."""
    if settings["wait"] and (settings["opponent"] or assignments):
        raise ClientError("--wait asks for no game, so it takes no --opponent or --option")
    options = game_options(assignments)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    await Client(bot, game, options=options, on_end=_report, **settings).run(games)


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """A signal to stop cancels the work, so that it gives its game up and cleans up before the program exits."""
    received: list[int] = []
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def stop(number: int, _: object) -> None:
            if not received:
                loop.call_soon_threadsafe(task.cancel)
            received.append(number)

        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, stop)
        try:
            loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise SystemExit(128 + received[0]) from None


def game_options(assignments: tuple[str, ...]) -> dict[str, Any]:
    return {key: _value(text) for key, text in split_assignments("--option", assignments).items()}


def split_assignments(flag: str, assignments: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ClientError(f"{flag} {assignment}: write KEY=VALUE")
        values[key.strip()] = text.strip()
    return values


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text


def _report(result: Result) -> None:
    table = result.table
    others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat)
    click.echo(f"game {table.game} against {others}: {result.result} ({result.message})")
