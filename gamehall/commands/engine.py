"""`gamehall engine`."""

from typing import Any

import click

from gamehall.options.flags import split_assignments
from gamehall.options.joining import join, joining_options
from gamehall.stopping import run_until_stopped
from gamehall_clients.programs.engines import PROTOCOLS
from gamehall_clients.programs.engines.bridge import Bridge
from gamehall_clients.programs.engines.time_left import MARGIN_S


@click.command("engine", context_settings={"show_default": True})
@click.argument("program", metavar="COMMAND...", nargs=-1, required=True)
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
    program: tuple[str, ...],
    protocol: str,
    engine_option: tuple[str, ...],
    restart: bool,
    margin_ms: int,
    **joining: Any,
) -> None:
    """Seat an engine in the hall. Put -- before a COMMAND that has flags of its own."""

    async def seat() -> None:
        options = split_assignments("--engine-option", engine_option)
        async with Bridge(PROTOCOLS[protocol], program, options, restart=restart, margin_s=margin_ms / 1000) as bridge:
            await join(bridge.bot, bridge.protocol.game, only=bridge.only, **joining)

    run_until_stopped(seat())
