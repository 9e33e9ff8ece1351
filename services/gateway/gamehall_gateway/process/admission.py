"""Applies the PROXY protocol, the limits per address and TLS to each accepted connection before it gets a session."""

import logging
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Final

from gamehall_bus.addresses import unmapped
from gamehall_bus.config.settings import Settings
from gamehall_bus.process.logs import Throttle
from gamehall_gateway.adapters.by_protocol import refusal
from gamehall_gateway.net.address_limits import AddressLimits
from gamehall_gateway.net.backlog import Reader, Steps
from gamehall_gateway.net.certificate import Certificate
from gamehall_gateway.net.connections import Connection
from gamehall_gateway.net.proxy_header import HeaderReader, warn_of_stranger
from gamehall_gateway.net.tls import SPEAKS_TLS, TlsWire
from gamehall_gateway.net.trusted_proxies import TrustedProxies
from gamehall_gateway.net.wire import Listener, Wire
from gamehall_proto.protocols import PROTOCOLS

MAX_REFUSING: Final = 64
"""A refusal holds a descriptor until it is read, and may need a handshake. Past this many, clients are just cut off."""
OVER_LIMIT: Final = "turning away clients that are over a per_address limit, such as %s"
_HOUSE_LOOK_UP_S: Final = 0.2

_trouble = Throttle(logging.getLogger(__name__))


def refuse(settings: Settings, cause: str, protocol: str, wire: Wire) -> None:
    wire.write(refusal(protocol, settings, cause))
    wire.close()


def _at_once(_reader: Reader, steps: Steps) -> None:
    for _ in steps:
        pass


class Admission:
    def __init__(
        self,
        settings: Settings,
        connect: Callable[[str, Wire], Listener | None],
        house_wires: Callable[[], Iterable[Wire]] = tuple,
        run: Callable[[Reader, Steps], None] = _at_once,
    ) -> None:
        """An address at which a house player is logged in has no limits. `run` paces the work of TLS."""
        self._run = run
        self._settings = settings
        self._connect = connect
        self._house_wires = house_wires
        self._certificate = Certificate.of(settings.tls)
        self._limits = AddressLimits(settings.per_address) if settings.per_address.is_on else None
        self._proxies = TrustedProxies(settings.proxy)
        self._counted: dict[Wire, str] = {}
        self._refusing: set[Connection] = set()
        self._house_addresses: set[str] = set()
        self._house_known_until = 0.0

    def admit(self, protocol: str, address: str, connection: Connection) -> Listener | None:
        connect = self._connect
        if self._limits:
            if (cause := self._limits.admit(address, time.monotonic())) is None:
                self._counted[connection] = address
            elif not self._is_house(address):
                _trouble.warn(OVER_LIMIT, unmapped(address))
                if len(self._refusing) >= MAX_REFUSING:
                    connection.abort()
                    return None
                self._refusing.add(connection)
                connect = partial(refuse, self._settings, cause)
        if self._certificate and PROTOCOLS[protocol].tls:
            answer = refusal(protocol, self._settings, SPEAKS_TLS, "bad_request")
            context, timeout_s = self._certificate.context(), self._settings.tls.handshake_timeout_s
            return TlsWire(connection, context, partial(connect, protocol), answer, timeout_s, self._run)
        return connect(protocol, connection)

    def admit_proxy(self, protocol: str, address: str, connection: Connection) -> Listener | None:
        """As `admit`, on a port that expects the PROXY protocol."""
        if address in self._proxies:
            return HeaderReader(connection, address, lambda stated: self.admit(protocol, stated, connection))
        warn_of_stranger(address)
        connection.abort()
        return None

    def release(self, connection: Connection) -> None:
        if self._limits:
            self._refusing.discard(connection)
            if address := self._counted.pop(connection, None):
                self._limits.release(address)

    def stop_counting(self, wire: Wire) -> None:
        """A job's program has logged in on it. Others at its address, as behind one proxy, keep their limits."""
        connection = wire.wire if isinstance(wire, TlsWire) else wire
        if self._limits and (address := self._counted.pop(connection, None)):
            self._limits.refund(address, time.monotonic())

    def _is_house(self, address: str) -> bool:
        if (now := time.monotonic()) >= self._house_known_until:
            self._house_addresses = {wire.peer() for wire in self._house_wires()}
            self._house_known_until = now + _HOUSE_LOOK_UP_S
        return address in self._house_addresses
