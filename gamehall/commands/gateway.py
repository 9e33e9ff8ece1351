import logging
import os
from functools import partial

import click

from gamehall.commands import gateway_worker
from gamehall.local.child import role_command
from gamehall.options.settings import child_environment, takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_gateway.process import pool
from gamehall_proto.protocols import PROTOCOLS

log = logging.getLogger(__name__)


@click.command()
@takes_settings("host", "web_host", "base_port", "gateways", "data_dir")
def command(settings: Settings) -> None:
    """Run one gateway, which joins the hall at bus.matchmaker."""
    os.environ.update(child_environment(settings))
    if settings.published.host:
        logs.configure("pool", settings.log)
        log.info("%s", who_can_connect(settings))
    run_worker = partial(gateway_worker.serve, settings)
    pool.run(settings, pool.WorkerCommands(role_command("gateway-worker"), run_worker, role_command("web-worker")))


def who_can_connect(settings: Settings) -> str:
    """Under Compose, where the address that the gateway listens on does not tell."""
    games = any(settings.is_exposed(protocol) for protocol in PROTOCOLS if protocol != "web")
    web = settings.is_exposed("web")
    if games and web:
        return "other machines can connect"
    if games:
        closed, variable = "the web port", "HALL_WEB_ADDRESS"
    else:
        closed, variable = "the game ports" if web else "the hall", "HALL_ADDRESS"
    opened = (
        f"other machines can connect to {'the game ports' if games else 'the web port'}, and " if games or web else ""
    )
    return (
        f"{opened}only this machine can connect to {closed}; to let others in, put {variable}=0.0.0.0"
        " in .env beside compose.yaml, and run `docker compose up -d`"
    )
