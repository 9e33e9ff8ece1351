"""Whose request it is, and that address's limits, whether it came directly or through the operator's proxies."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import hdrs, web

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.address_limits import AddressLimits
from gamehall_gateway.net.trusted_proxies import TrustedProxies
from gamehall_proto.errors import HallError


class Visitors:
    def __init__(self, settings: Settings) -> None:
        self.limits = AddressLimits(settings.per_address)
        self.proxies = TrustedProxies(settings.proxy)
        self.peers: dict[object, str] = {}
        """By aiohttp's handler of each connection. A PROXY header may have stated the address."""

    def peer_of(self, request: web.Request) -> str:
        """Empty if the connection is gone."""
        return self.peers.get(request.protocol) or request.remote or ""

    def address_of(self, request: web.Request) -> str:
        peer = self.peer_of(request)
        return peer and self.proxies.client_of(peer, ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, ())))

    @contextmanager
    def counting_websocket(self, request: web.Request, address: str) -> Iterator[None]:
        """A proxy's own connections are not counted, since each serves many visitors. But a WebSocket has only one."""
        if not address or self.peer_of(request) not in self.proxies:
            yield
            return
        if cause := self.limits.admit(address, time.monotonic()):
            raise HallError("too_many_requests", cause)
        try:
            yield
        finally:
            self.limits.release(address)
