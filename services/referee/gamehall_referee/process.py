"""A referee as a process, or in that of a gateway worker."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import uvloop

from gamehall_bus import addresses
from gamehall_bus.config.settings import BusSettings, Settings
from gamehall_bus.process import startup
from gamehall_bus.process.runtime import Runtime
from gamehall_bus.sockets import ZmqNetwork
from gamehall_bus.spool import spooling
from gamehall_referee.notation_host import NotationHost
from gamehall_referee.plugin_host import PluginHost
from gamehall_referee.referee import Referee

EVERY_INTERFACE = ("0.0.0.0", "::")


def run(settings: Settings) -> None:
    """Serve until told to stop."""
    name = startup.prepare("referee", settings.log)
    addresses.split(settings.bus.matchmaker)
    uvloop.run(_serve(name, settings, startup.wait_for_secret(settings), _public_host(settings.bus)))


@contextmanager
def beside_gateway(
    settings: Settings, secret: bytes, gateway_network: ZmqNetwork, beat_gateway: Callable[[], None]
) -> Iterator[Runtime]:
    """A referee that the gateway reaches without a socket. Other gateways reach it as they do any."""
    name, host = startup.new_name("referee"), _public_host(settings.bus)
    with _referee(name, settings, secret, host, beat_gateway) as (runtime, network, address):
        gateway_network.in_process[address] = network
        yield runtime


def _public_host(bus: BusSettings) -> str:
    """Where gateways find this referee: a host, or HOST:PORT if `bus.advertise` gives both."""
    if bus.advertise or bus.host not in EVERY_INTERFACE:
        return bus.advertise or bus.host
    return startup.wait_for(f"a way to {bus.matchmaker}", lambda: addresses.local_ip_towards(bus.matchmaker))


async def _serve(name: str, settings: Settings, secret: bytes, public_host: str) -> None:
    with _referee(name, settings, secret, public_host) as (runtime, _, _):
        await runtime.run()


@contextmanager
def _referee(
    name: str, settings: Settings, secret: bytes, public_host: str, beat_gateway: Callable[[], None] = lambda: None
) -> Iterator[tuple[Runtime, ZmqNetwork, str]]:
    def beat() -> None:
        """The whole process waits for a plug-in."""
        referee.beat()
        beat_gateway()

    with closing(ZmqNetwork(secret)) as network:
        port = network.listen(settings.bus.host, settings.bus.referee_port)
        has_port = public_host.count(":") == 1 or "]:" in public_host
        address = addresses.join(*(addresses.split(public_host) if has_port else (public_host.strip("[]"), port)))
        referee = Referee(name, network, settings, address)
        with (
            closing(PluginHost(settings, beat)) as plugin_host,
            closing(NotationHost(settings)) as notation_host,
            spooling("referee", referee.unstored, settings),
        ):
            referee.set_up, referee.start_lister = plugin_host.set_up, notation_host.lister
            yield Runtime(referee, network), network, address
