"""The web worker: a gateway node whose clients come through aiohttp."""

import asyncio
import logging
import os
from contextlib import closing
from typing import Final

import uvloop
from aiohttp import web
from aiohttp.http import HttpProcessingError

from gamehall_bus.config.settings import Settings
from gamehall_bus.process import startup
from gamehall_bus.process.runtime import Runtime
from gamehall_bus.sockets import ZmqNetwork
from gamehall_bus.spool import spooling
from gamehall_gateway.gateway import Gateway
from gamehall_gateway.net.certificate import Certificate
from gamehall_gateway.process.metrics_token import read_metrics_token
from gamehall_gateway.process.ports import Port, from_arguments
from gamehall_gateway.web.admission import WebAdmission
from gamehall_gateway.web.app import make_app
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.sockets import Sockets
from gamehall_gateway.web.starters import StarterMaker
from gamehall_gateway.web.visitors import Visitors
from gamehall_proto.status_pb2 import Status, Vitals

JOIN_S: Final = 1.0
KEEP_ALIVE_S: Final = 55.0
SHUTDOWN_S: Final = 0.5
NICENESS: Final = 5
"""When the processors are all busy, the TCP players come first. This leaves enough for heartbeats and browsers."""

log = logging.getLogger(__name__)


class WebGateway(Gateway):
    def vitals(self) -> Vitals:
        vitals = super().vitals()
        vitals.web = True
        return vitals


def run(settings: Settings, arguments: list[str], starter_maker: StarterMaker) -> None:
    """Serve until told to stop. The arguments are those of any worker, with `web` as the one protocol."""
    name = startup.prepare("web", settings.log)
    os.nice(NICENESS)
    log.addFilter(_is_the_halls_fault)
    pool, ports = from_arguments(arguments)
    with pool:
        uvloop.run(_serve(name, settings, startup.wait_for_secret(settings), ports, starter_maker))


def _is_the_halls_fault(record: logging.LogRecord) -> bool:
    """A client that speaks no HTTP is told so, and gets no traceback into the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


async def _serve(name: str, settings: Settings, secret: bytes, ports: list[Port], starter_maker: StarterMaker) -> None:
    with closing(ZmqNetwork(secret)) as network:
        gateway = WebGateway(name, network, settings, secret)
        runtime = Runtime(gateway, network)
        receiver = Receiver()
        sockets = Sockets(gateway, runtime.begin_turn, receiver)
        certificate = Certificate.of(settings.tls)
        names = HostNames(settings, certificate)
        names.look_up_full_name()
        matchmaker = MatchmakerClient(gateway, runtime.begin_turn)
        gateway.handlers[Status] = matchmaker.on_status
        visitors, metrics_token = Visitors(settings), read_metrics_token(settings)
        app = make_app(settings, matchmaker, sockets, receiver, names, visitors, metrics_token, starter_maker)
        runner = web.AppRunner(
            app, logger=log, access_log=None, keepalive_timeout=KEEP_ALIVE_S, shutdown_timeout=SHUTDOWN_S
        )
        await runner.setup()
        assert runner.server
        admission = WebAdmission(settings, certificate, runner.server, receiver, visitors)
        opening = asyncio.create_task(_open(gateway, admission, ports))
        try:
            with spooling("web", gateway.unstored, settings):
                await runtime.run(on_stop=opening.cancel)
        finally:
            opening.cancel()
            await sockets.settle()
            await runner.cleanup()


async def _open(gateway: Gateway, admission: WebAdmission, ports: list[Port]) -> None:
    """The first requests wait in the backlog while the node joins, or they would find a sound hall out of reach."""
    for _ in range(round(JOIN_S / startup.RETRY_S)):
        if gateway.ready:
            break
        await asyncio.sleep(startup.RETRY_S)
    await admission.run(ports)
