"""Counts each address's connections and HTTP requests against the limits, on the caller's clock."""

from collections import Counter, OrderedDict
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Final

from gamehall_bus.config.settings import PerAddressSettings
from gamehall_bus.rate_limit import RateLimit

MAX_REMEMBERED: Final = 20_000
"""Addresses whose rate is known. The one that has been quiet longest is forgotten, and starts afresh."""
REQUEST_BURST_S: Final = 10
"""So many seconds' worth of requests may come at once, as when a whole class loads the site."""


class AddressLimits:
    def __init__(self, settings: PerAddressSettings) -> None:
        self._settings = settings
        self._exempt = [ip_network(network) for network in settings.exempt]
        self._held: Counter[bytes] = Counter()
        self._new = _Rates(settings.max_new_per_s, settings.max_new_per_s)
        self._requests = _Rates(settings.max_requests_per_s, settings.max_requests_per_s * REQUEST_BURST_S)

    def admit(self, address: str, now: float) -> str | None:
        """Count a new connection until `release`. Or count nothing, and say why it is refused."""
        if (origin := self._origin(address)) is None:
            return None
        at_once, per_s = self._settings.max_connections, self._settings.max_new_per_s
        if at_once and self._held[origin] >= at_once:
            return f"too many connections from your address: the limit is {at_once} at once"
        if per_s and not self._new.spend(origin, now):
            return f"too many new connections from your address: the limit is {per_s} a second"
        self._held[origin] += 1
        return None

    def admit_request(self, address: str, now: float) -> str | None:
        """Count an HTTP request, or say why it is refused."""
        per_s, origin = self._settings.max_requests_per_s, self._origin(address)
        if per_s and origin is not None and not self._requests.spend(origin, now):
            return f"too many requests from your address: the limit is {per_s} a second"
        return None

    def release(self, address: str) -> None:
        if (origin := self._origin(address)) is not None:
            self._held[origin] -= 1
            if not self._held[origin]:
                del self._held[origin]

    def refund(self, address: str, now: float) -> None:
        """Release a connection, and count it as though it had never come."""
        self.release(address)
        if self._settings.max_new_per_s and (origin := self._origin(address)) is not None:
            self._new.refund(origin, now)

    def _origin(self, address: str) -> bytes | None:
        """What is counted, or `None` if exempt."""
        ip = parse_address(address)
        return None if any(ip in network for network in self._exempt) else subscriber(ip)


def parse_address(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address)
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def subscriber(ip: IPv4Address | IPv6Address) -> bytes:
    """What the limits count. One IPv6 subscriber has a whole /64."""
    return ip.packed[:8]


class _Rates:
    def __init__(self, per_s: int, burst: int) -> None:
        self._per_s = per_s
        self._burst = burst
        self._rate_limits: OrderedDict[bytes, RateLimit] = OrderedDict()

    def spend(self, origin: bytes, now: float) -> bool:
        rate_limit = self._rate_limits.setdefault(origin, RateLimit(self._per_s, self._burst))
        self._rate_limits.move_to_end(origin)
        if len(self._rate_limits) > MAX_REMEMBERED:
            self._rate_limits.popitem(last=False)
        return rate_limit.spend(now)

    def refund(self, origin: bytes, now: float) -> None:
        if rate_limit := self._rate_limits.get(origin):
            rate_limit.charge(now, -1)
