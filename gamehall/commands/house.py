"""`gamehall house`."""

import asyncio
import logging
import ssl
import time
from contextlib import suppress
from pathlib import Path

import click
import uvloop

from gamehall.local.reservations import reachable
from gamehall.local.supervisor import house_port
from gamehall.options.hall import Address, Hall, takes_hall
from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import health
from gamehall_bus.process.logs import Throttle
from gamehall_bus.process.startup import prepare, wait_for_secret
from gamehall_bus.process.stopping import on_stop_request
from gamehall_clients import ClientError
from gamehall_clients.house import House
from gamehall_clients.sdk.pinning import pinned_to
from gamehall_proto.tokens import house_token

_QUIET_START_S = 10
"""Nodes start in any order, so a gateway that is not there yet is no news."""
_OPENING_POLL_S = 0.05

_GATEWAY = click.option(
    "--gateway",
    "host",
    default="",
    metavar="HOST",
    help="Instead of --hall: where a gateway listens.  [default: the host setting]",
)

log = logging.getLogger(__name__)


@click.command()
@takes_hall(_GATEWAY, from_environment=False)  # A HALL_URL that is set for playing names a hall with another secret.
@takes_settings("data_dir")
def command(settings: Settings, hall: Hall) -> None:
    """Run the house players, which anyone in the hall can challenge.

    They need the hall's secret, from its data folder or bus.secret_file.
    With tls.certificate_file they trust only that certificate. With --hall or --tls they check its issuer and
    name instead.
    """
    prepare("house", settings.log)
    logging.getLogger("gamehall_clients.sdk.client").setLevel(logging.WARNING)
    trouble, quiet_until = Throttle(log), time.monotonic() + _QUIET_START_S

    def on_trouble(error: ClientError) -> None:
        if time.monotonic() > quiet_until:
            trouble.warn("the house players cannot get into the hall: %s", error)

    house = None
    if address := _address(hall, settings):
        token = house_token(wait_for_secret(settings))
        house = House(address.host, address.port, token, settings.house.max_games, on_trouble, tls=address.tls)
    with suppress(asyncio.CancelledError):
        uvloop.run(_run(house))


def _address(hall: Hall, settings: Settings) -> Address | None:
    """Where the house players connect. `None` if there are to be none."""
    if hall.site:
        return hall.address("json_lines", has_token=True) if settings.house.max_games else None
    if not (port := house_port(settings)):
        return None
    host, _, tls = hall.given
    if tls is None and settings.tls.certificate_file:
        tls = _trusting_only(settings.tls.certificate_file)
    return Address(host or reachable(settings.host_of("json_lines")), port, tls)


def _trusting_only(certificate_file: Path) -> ssl.SSLContext:
    try:
        return pinned_to(certificate_file)
    except ClientError as error:
        advice = "give the house that file, or --tls and a name in the certificate as --gateway"
        raise ClientError(f"{error}; {advice}") from None


async def _run(house: House | None) -> None:
    """With no house to run it idles, since Compose would start a process that ended again and again."""
    work = asyncio.gather(_show_health(house), *([house.run()] if house else []))

    def stop() -> None:
        work.cancel()

    on_stop_request(stop, stop)
    await work


async def _show_health(house: House | None) -> None:
    health_file = health.HealthFile()
    while True:
        is_well = house is None or house.is_open
        if is_well:
            health_file.touch()
        await asyncio.sleep(health.EVERY_S if is_well else _OPENING_POLL_S)
