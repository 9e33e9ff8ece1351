"""`gamehall engine`."""

import shlex
from pathlib import Path
from typing import Any

import click

from gamehall.local.folder_play.terminal import terminal_log
from gamehall.options.flags import split_assignments
from gamehall.options.joining import join, joining_options
from gamehall.stopping import run_until_stopped
from gamehall_clients.programs.engines import PROTOCOLS
from gamehall_clients.programs.engines.bridge import EngineBridge
from gamehall_clients.programs.engines.time_left import MARGIN_S
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.program import Program
from gamehall_proto.names import split_token


@click.command("engine", context_settings={"show_default": True})
@click.argument("words", metavar="COMMAND...", nargs=-1, required=True)
@click.option(
    "--protocol", type=click.Choice(PROTOCOLS, case_sensitive=False), default="uci", help="What the engine speaks."
)
@click.option("--engine-option", multiple=True, metavar="NAME=VALUE", help="An option of the engine: Hash=64.")
@click.option("--restart", is_flag=True, help="Start the engine afresh for each game.")
@click.option(
    "--margin-ms",
    type=click.IntRange(0, 60_000),
    default=round(MARGIN_S * 1000),
    help="Kept back from the time that the engine is told, for the network.",
)
@joining_options
def command(
    words: tuple[str, ...],
    protocol: str,
    engine_option: tuple[str, ...],
    restart: bool,
    margin_ms: int,
    **joining: Any,
) -> None:
    """Seat an engine in the hall. Put -- before a COMMAND that has flags of its own."""

    async def seat() -> None:
        options = split_assignments("--engine-option", engine_option)
        program = Program(split_token(joining["name"] or "")[0], protocol, words, Path.cwd())
        log, subject = terminal_log(), f"the engine {shlex.join(words)}"
        async with EngineBridge(
            program, Plain(), log, options, restart=restart, margin_s=margin_ms / 1000, subject=subject
        ) as bridge:
            engine = bridge.protocol
            await join(bridge.bot, engine.game, only=bridge.only, legal=engine.needs_legal, echo=False, **joining)

    run_until_stopped(seat())
