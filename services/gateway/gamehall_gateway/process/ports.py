"""A gateway's listening sockets: opening them, and naming them to the processes that inherit them."""

import os
import socket
from typing import Final, NamedTuple, Self

from gamehall_bus import addresses
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_gateway.net.keep_alive import keep_alive

BACKLOG: Final = 65_535  # the kernel lowers this to its own limit
_PROXIED: Final = "proxied-"


class Port(NamedTuple):
    protocol: str
    listener: socket.socket
    is_proxied: bool = False
    """Each connection begins with a PROXY header."""

    @classmethod
    def inherited(cls, name: str, descriptor: int) -> Self:
        return cls(name.removeprefix(_PROXIED), socket.socket(fileno=descriptor), name.startswith(_PROXIED))

    @property
    def name(self) -> str:
        return _PROXIED * self.is_proxied + self.protocol


def open_ports(settings: Settings) -> list[Port]:
    return [
        Port(protocol, listen(protocol, settings.host_of(protocol), number), is_proxied)
        for is_proxied, numbers in ((False, settings.open_ports()), (True, settings.proxy_ports()))
        for protocol, number in numbers.items()
    ]


def listen(protocol: str, host: str, port: int) -> socket.socket:
    """A listening socket. Those accepted from it inherit its options."""
    try:
        ip = addresses.interface(host)
        listener = socket.create_server(
            (ip, port), family=addresses.family(ip), backlog=BACKLOG, dualstack_ipv6=addresses.takes_both_families(ip)
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise StartupError(f"cannot listen for {protocol} clients on {addresses.join(host, port)}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    keep_alive(listener)
    return listener


def as_arguments(pool: socket.socket, ports: list[Port]) -> list[str]:
    """For a worker: the descriptor of its link to the pool, and then NAME=DESCRIPTOR for each port."""
    return [str(pool.fileno()), *(f"{port.name}={port.listener.fileno()}" for port in ports)]


def from_arguments(arguments: list[str]) -> tuple[socket.socket, list[Port]]:
    pool, *named = arguments
    ports = [Port.inherited(name, int(number)) for name, number in (each.split("=") for each in named)]
    return socket.socket(fileno=int(pool)), ports
