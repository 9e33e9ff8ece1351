"""`gamehall connect`."""

import asyncio
import logging

import click

from gamehall.options.dialect import dialect_option
from gamehall.options.hall import Hall, host_option, port_option, takes_hall
from gamehall.stopping import run_until_stopped
from gamehall_clients.relay import Relay, Tracer
from gamehall_clients.relay.relay import HOST
from gamehall_proto.corral import Dialect
from gamehall_proto.names import check_name
from gamehall_proto.protocols import PROTOCOLS

_SWITCHABLE = [name for name, protocol in PROTOCOLS.items() if protocol.switchable]


@click.command(context_settings={"show_default": True})
@click.argument("protocol", type=click.Choice(_SWITCHABLE, case_sensitive=False))
@click.option("--name", required=True, help="The name to play under.")
@click.option("--token", default="", envvar="HALL_TOKEN", show_envvar=True, help="The token of a registered name.")
@click.option("--listen", type=click.IntRange(0, 65535), default=0, metavar="PORT", help="For your client; 0 for any.")
@click.option("--trace", is_flag=True, help="Show each message, and the hall's account of each connection.")
@dialect_option
@takes_hall(host_option(), port_option("json_lines"))
def command(hall: Hall, protocol: str, name: str, token: str, listen: int, trace: bool, dialect: Dialect) -> None:
    """Open a port on this machine through which any client of a protocol plays under your name, until Ctrl-C."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    tracer = Tracer(click.echo, dialect) if trace else None
    name, token = check_name(name), token.strip()
    host, port, tls = hall.address("json_lines", has_token=bool(token))
    relay = Relay(protocol, host, port, name, token, tls, tracer)
    run_until_stopped(_relay(relay, listen, f"a {protocol} client plays as {name}"))


async def _relay(relay: Relay, port: int, purpose: str) -> None:
    await relay.check()
    try:
        click.echo(f"On {HOST} port {await relay.listen(port)}, {purpose}. Ctrl-C stops the relay.")
        await asyncio.Event().wait()
    finally:
        await relay.close()
