"""A gateway worker: one process that serves clients from the listening sockets of its pool."""

import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TypeAlias

import uvloop

from gamehall_bus.config.settings import Settings
from gamehall_bus.process import startup
from gamehall_bus.process.runtime import Runtime
from gamehall_bus.sockets import ZmqNetwork
from gamehall_bus.spool import spooling
from gamehall_gateway.gateway import Gateway
from gamehall_gateway.net.connections import Connections
from gamehall_gateway.process.admission import Admission
from gamehall_gateway.process.listeners import Listeners
from gamehall_gateway.process.pool_link import PoolLink
from gamehall_gateway.process.ports import Port, from_arguments

OwnReferee: TypeAlias = Callable[[Settings, bytes, ZmqNetwork, Callable[[], None]], AbstractContextManager[Runtime]]
"""Sets up a referee in this process, given the hall's secret, and the gateway's network and `beat`."""


def run(settings: Settings, arguments: list[str], own_referee: OwnReferee | None = None) -> None:
    """Serve until told to stop."""
    name = startup.prepare("gateway", settings.log)
    pool, ports = from_arguments(arguments)
    uvloop.run(_serve(name, settings, startup.wait_for_secret(settings), pool, ports, own_referee))


async def _serve(
    name: str,
    settings: Settings,
    secret: bytes,
    pool: socket.socket,
    ports: list[Port],
    own_referee: OwnReferee | None,
) -> None:
    with closing(ZmqNetwork(secret)) as network:
        gateway = Gateway(name, network, settings, secret)
        runtime = Runtime(gateway, network)
        connections = Connections(
            settings.gateway.max_unsent_bytes,
            runtime.begin_turn,
            lambda: gateway.gather_s,
            on_departure=lambda gone: listeners.on_departure(gone),
            on_queue=runtime.add_lag,
        )
        admission = Admission(settings, gateway.connect, gateway.logins.house_wires, gateway.backlog.run)
        gateway.logins.on_job_login = admission.stop_counting
        listeners: Listeners = Listeners(ports, connections, admission, lambda: pool_link.report())
        pool_link: PoolLink = PoolLink(pool, connections, listeners, gateway)
        listeners.set_open(True)
        with (
            spooling("gateway", gateway.unstored, settings),
            own_referee(settings, secret, network, gateway.beat) if own_referee else nullcontext() as referee,
        ):
            await runtime.run(on_stop=listeners.close, second=referee)
            await connections.settle()
