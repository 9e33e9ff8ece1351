"""This machine's addresses on its networks, found without sending anything."""

import fcntl
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Final

_SIOCGIFFLAGS: Final = 0x8913
_SIOCGIFADDR: Final = 0x8915
_IFF_RUNNING: Final = 0x40
_IFREQ_BYTES: Final = 40


def own_addresses() -> list[str]:
    """IPv4, without loopback, in the system's order of interfaces, which has the hardware's before virtual ones."""
    return [str(address) for address in _of_interfaces() if not (address.is_loopback or address.is_link_local)]


def _of_interfaces() -> Iterator[IPv4Address]:
    if sys.platform == "linux":
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asking:
            for _, name in sorted(socket.if_nameindex()):
                request = name.encode().ljust(_IFREQ_BYTES, b"\0")
                with suppress(OSError):  # It has no IPv4 address.
                    if int.from_bytes(fcntl.ioctl(asking, _SIOCGIFFLAGS, request)[16:18], sys.byteorder) & _IFF_RUNNING:
                        yield IPv4Address(fcntl.ioctl(asking, _SIOCGIFADDR, request)[20:24])
    else:
        import psutil  # Gamehall does not need it on Linux.

        for its_addresses in psutil.net_if_addrs().values():
            yield from (IPv4Address(each.address) for each in its_addresses if each.family == socket.AF_INET)
