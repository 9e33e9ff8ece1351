"""The PROXY protocol, versions 1 and 2: a load balancer begins each connection by stating its client's address."""

import asyncio
import logging
import struct
from collections.abc import Callable
from typing import Final

from proxyprotocol import ProxyProtocolIncompleteError
from proxyprotocol.detect import ProxyProtocolDetect
from proxyprotocol.result import is_ipv4, is_ipv6

from gamehall_bus.addresses import unmapped
from gamehall_bus.process.logs import Throttle
from gamehall_gateway.net.connections import Connection
from gamehall_gateway.net.wire import Listener

MAX_HEADER_BYTES: Final = 4096
_MAX_LINE_BYTES: Final = 107  # By the specification, for version 1.
HEADER_TIMEOUT_S: Final = 10.0
LATE_HEADER: Final = f"it sent no PROXY header within {HEADER_TIMEOUT_S:g} s"

_PARSER: Final = ProxyProtocolDetect()
_trouble = Throttle(logging.getLogger(__name__))


class BadHeader(Exception):
    """The message says what is wrong with it."""


def warn_of_stranger(address: str) -> None:
    _trouble.warn("turning %s away from a proxy port, since it is not in proxy.trusted", unmapped(address))


def warn_of_bad_header(proxy: str, cause: BadHeader | str) -> None:
    _trouble.warn("dropping a connection from the proxy %s: %s", unmapped(proxy), cause)


class ProxyHeader:
    def __init__(self, proxy: str) -> None:
        self.address = proxy
        """The client's, once the header is whole. A header that names none, such as a health check's, leaves it."""
        self.missing = 1
        """At least so many more bytes belong to the header."""
        self._bytes = b""

    def feed(self, data: bytes) -> bytes:
        """Returns what comes after the header. Raises `BadHeader`."""
        while self.missing and data:
            self._bytes, data = self._bytes + data[: self.missing], data[self.missing :]
            self._parse()
        return data

    def _parse(self) -> None:
        try:
            result = _PARSER.unpack(self._bytes)
        except ProxyProtocolIncompleteError as error:
            self.missing = error.want_read.want_bytes or 1
            most = _MAX_LINE_BYTES if error.want_read.want_line else MAX_HEADER_BYTES
            if len(self._bytes) + self.missing > most:
                raise BadHeader(f"its PROXY header is longer than {most} bytes") from None
        except (ValueError, IndexError, struct.error):
            raise BadHeader("it does not begin with a valid PROXY header") from None
        else:
            self.missing = 0
            if is_ipv4(result) or is_ipv6(result):
                self.address = str(result.source[0])


class HeaderReader:
    """Listens to a proxy's connection until its header is whole. `connect` then makes the session."""

    def __init__(self, connection: Connection, proxy: str, connect: Callable[[str], Listener | None]) -> None:
        self._connection = connection
        self._proxy = proxy
        self._connect = connect
        self._header = ProxyHeader(proxy)
        self._deadline = asyncio.get_running_loop().call_later(HEADER_TIMEOUT_S, self._give_up, LATE_HEADER)

    def received(self, data: bytes) -> None:
        try:
            data = self._header.feed(data)
        except BadHeader as error:
            self._give_up(error)
            return
        if self._header.missing:
            return
        self._deadline.cancel()
        connection = self._connection
        connection.stated_address = self._header.address
        if listener := self._connect(self._header.address):
            connection.hand_to(listener)
            if data and connection.session is listener:
                listener.received(data)

    def ended(self) -> None:
        self.lost()

    def lost(self, why_dropped: str = "") -> None:
        self._deadline.cancel()
        self._connection.close()

    def _give_up(self, cause: BadHeader | str) -> None:
        warn_of_bad_header(self._proxy, cause)
        self.lost()
