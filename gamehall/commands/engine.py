"""`gamehall engine`."""

from typing import Any

import click

from gamehall.flags import split_assignments
from gamehall.joining import join, joining_options
from gamehall.stopping import run_until_stopped
from gamehall_clients.engines import PROTOCOLS
from gamehall_clients.engines.bridge import Bridge


@click.command("engine", context_settings={"show_default": True})
@click.argument("program", metavar="COMMAND...", nargs=-1, required=True)
@click.option(
    "--protocol", type=click.Choice(PROTOCOLS, case_sensitive=False), default="uci", help="What the engine speaks."
)
@click.option("--engine-option", multiple=True, metavar="NAME=VALUE", help="An option of the engine: Hash=64.")
@joining_options
def command(program: tuple[str, ...], protocol: str, engine_option: tuple[str, ...], **joining: Any) -> None:
    """Seat an engine in the hall. Put -- before a COMMAND that has flags of its own."""

    async def seat() -> None:
        bridge = Bridge(PROTOCOLS[protocol], program, split_assignments("--engine-option", engine_option))
        await bridge.check()
        await join(bridge.bot, bridge.protocol.game, **joining)

    run_until_stopped(seat())
