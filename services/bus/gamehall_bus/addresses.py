"""HOST:PORT addresses. ZeroMQ is given only numeric ones, since a look-up would block its one I/O thread."""

import socket
from functools import cache

from gamehall_bus.errors import StartupError


def split(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 65536:
        raise StartupError(f"{address!r} is not an address of the form HOST:PORT")
    return host.strip("[]"), int(port)


def join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def family(ip: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in ip else socket.AF_INET


def resolve(host: str) -> str:
    """The host's IP address, version 4 if it has one. Blocks, and raises OSError for an unknown name."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except UnicodeError as error:
        raise OSError(0, "not a host name") from error
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


@cache
def interface(host: str) -> str:
    """The IP address to listen on. It is looked up once for all ports, since a name server may be slow."""
    return resolve(host)


def takes_both_families(ip: str) -> bool:
    """Whether a socket that listens there is for IPv4 too. Such clients have addresses like `::ffff:10.0.0.1`."""
    return ip == "::" and socket.has_dualstack_ipv6()


def unmapped(ip: str) -> str:
    """A client's address, with an IPv4 one written as such whichever socket it came to."""
    return ip.removeprefix("::ffff:") if "." in ip else ip


def local_ip_towards(address: str) -> str | None:
    """This machine's address on the way to HOST:PORT, or None while there is no way. Sends nothing."""
    host, port = split(address)
    try:
        ip = resolve(host)
        with socket.socket(family(ip), socket.SOCK_DGRAM) as probe:
            probe.connect((ip, port))
            return str(probe.getsockname()[0])
    except OSError:
        return None
