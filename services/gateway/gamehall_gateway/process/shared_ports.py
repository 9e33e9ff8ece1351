"""Lets several gateways on one machine accept clients on the same ports, which Docker publishes for only one container.

The *holder* opens the ports, and passes the listening sockets to each gateway over a Unix socket. Unlike a load
balancer, it carries no traffic and hides no address. But the connections live in the holder's network namespace, and
die with its container. So each gateway keeps the Unix socket open, and stops at once if it closes: otherwise its
players would lose their games for having disconnected.
"""

import asyncio
import socket
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.process import health, startup
from gamehall_bus.process.stopping import on_stop_request
from gamehall_gateway.process.ports import Port, open_ports
from gamehall_proto.protocols import PROTOCOLS

PLEASE_STOP: Final = b"."
"""The holder has been told to stop, and waits for the gateways to do so first."""
_MAX_PORTS: Final = 2 * len(PROTOCOLS)
_MAX_NAMES_BYTES: Final = 1024
_ANSWER_S: Final = 2.0


def borrow(path: Path) -> tuple[socket.socket, list[Port]]:
    """Wait for the holder. Returns the link to it, which is readable only when the gateway must stop, and its ports."""

    def ask() -> tuple[socket.socket, list[Port]] | None:
        link = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        link.settimeout(_ANSWER_S)
        with suppress(OSError):
            link.connect(str(path))
            names, descriptors, _, _ = socket.recv_fds(link, _MAX_NAMES_BYTES, _MAX_PORTS, socket.MSG_CMSG_CLOEXEC)
            if names:
                return link, list(map(Port.inherited, names.decode().split(), descriptors))
        link.close()
        return None

    return startup.wait_for(f"the shared ports at {path}", ask)


def hold(settings: Settings) -> None:
    """Serve until told to stop, and until every gateway has then let go."""
    startup.prepare("ports", settings.log)
    if not (path := settings.gateway.shared_ports):
        raise StartupError("set gateway.shared_ports to the path of a Unix socket")
    ports = open_ports(settings)
    try:
        path.unlink(missing_ok=True)
        entrance = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        entrance.bind(str(path))
        entrance.listen()
    except OSError as error:
        raise StartupError(f"cannot listen on {path}: {error.strerror or error}") from None
    asyncio.run(_Holder(entrance, ports).run())


class _Holder:
    def __init__(self, entrance: socket.socket, ports: list[Port]) -> None:
        self._entrance = entrance
        self._ports = ports
        self._gateways: set[socket.socket] = set()
        self._is_stopping = False
        self._done = asyncio.Event()

    async def run(self) -> None:
        asyncio.get_running_loop().add_reader(self._entrance, self._lend)
        on_stop_request(self._stop, self._done.set)
        health_file = health.HealthFile()
        while not self._done.is_set():
            health_file.touch()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._done.wait(), health.EVERY_S)

    def _lend(self) -> None:
        gateway, _ = self._entrance.accept()
        self._gateways.add(gateway)
        asyncio.get_running_loop().add_reader(gateway, self._forget, gateway)
        names = " ".join(port.name for port in self._ports) + "\n"
        with suppress(OSError):  # It has gone already.
            socket.send_fds(gateway, [names.encode()], [port.listener.fileno() for port in self._ports])

    def _forget(self, gateway: socket.socket) -> None:
        asyncio.get_running_loop().remove_reader(gateway)
        gateway.close()
        self._gateways.remove(gateway)
        if self._is_stopping and not self._gateways:
            self._done.set()

    def _stop(self) -> None:
        self._is_stopping = True
        asyncio.get_running_loop().remove_reader(self._entrance)
        self._entrance.close()
        for gateway in self._gateways:
            with suppress(OSError):
                gateway.send(PLEASE_STOP)
        if not self._gateways:
            self._done.set()
