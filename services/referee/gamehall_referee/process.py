"""A referee as a process."""

from contextlib import closing

import uvloop

from gamehall_bus import addresses
from gamehall_bus.config.settings import BusSettings, Settings
from gamehall_bus.process import startup
from gamehall_bus.process.runtime import Runtime
from gamehall_bus.sockets import ZmqNetwork
from gamehall_bus.spool import spooling
from gamehall_referee.plugin_host import PluginHost
from gamehall_referee.referee import Referee

EVERY_INTERFACE = ("0.0.0.0", "::")


def run(settings: Settings) -> None:
    """Serve until told to stop."""
    name = startup.prepare("referee", settings.log)
    addresses.split(settings.bus.matchmaker)
    uvloop.run(_serve(name, settings, startup.wait_for_secret(settings), _public_host(settings.bus)))


def _public_host(bus: BusSettings) -> str:
    """Where gateways find this referee: a host, or HOST:PORT if `bus.advertise` gives both."""
    if bus.advertise or bus.host not in EVERY_INTERFACE:
        return bus.advertise or bus.host
    return startup.wait_for(f"a way to {bus.matchmaker}", lambda: addresses.local_ip_towards(bus.matchmaker))


async def _serve(name: str, settings: Settings, secret: bytes, public_host: str) -> None:
    with closing(ZmqNetwork(secret)) as network:
        port = network.listen(settings.bus.host, settings.bus.referee_port)
        has_port = public_host.count(":") == 1 or "]:" in public_host
        address = addresses.join(*(addresses.split(public_host) if has_port else (public_host.strip("[]"), port)))
        referee = Referee(name, network, settings, address)
        with (
            closing(PluginHost(settings, referee.beat)) as plugin_host,
            spooling("referee", referee.unstored, settings),
        ):
            referee.set_up = plugin_host.set_up
            await Runtime(referee, network).run()
