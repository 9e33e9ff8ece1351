"""The proxies that the operator has named, which alone are believed about their clients' addresses."""

from ipaddress import ip_network
from typing import Final

from gamehall_bus.config.settings import ProxySettings
from gamehall_gateway.net.address_limits import parse_address

MAX_HOPS: Final = 16


class TrustedProxies:
    def __init__(self, settings: ProxySettings) -> None:
        self._networks = [ip_network(network) for network in settings.trusted]

    def __contains__(self, address: str) -> bool:
        return any(parse_address(address) in network for network in self._networks)

    def client_of(self, peer: str, forwarded_for: str) -> str:
        """Each proxy appends its own peer to `X-Forwarded-For`, so what precedes the last stranger may be forged."""
        address = peer
        for hop in reversed(forwarded_for.split(",")[-MAX_HOPS:]):
            if address not in self:
                break
            try:
                address = str(parse_address(_without_port(hop.strip())))
            except ValueError:
                break
        return address


def _without_port(hop: str) -> str:
    """Some balancers write `192.0.2.1:5000` or `[2001:db8::1]:5000`."""
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
