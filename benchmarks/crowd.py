"""Plain clients of the text protocol, for benchmarks that need many."""

import resource
import socket
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from click import ClickException

from benchmarks.rig import Server

PATIENCE_S = 60
BATCH = 250
"""Connections opened before any is awaited: fewer than a listening socket's backlog."""


def text_port(hall: Server) -> int:
    return hall.port_of("text")


def read_until(client: socket.socket, mark: bytes) -> bytes:
    data = b""
    while mark not in data or not data.endswith(b"\r\n\r\n"):
        data += (more := client.recv(65536))
        if not more or b" ERROR\r\n" in data:
            raise ClickException(f"expected {mark!r}, but got {data!r}")
    return data


def ask(client: socket.socket, line: str, mark: bytes = b"200 OK") -> bytes:
    client.sendall(f"{line}\n".encode())
    return read_until(client, mark)


@contextmanager
def logged_in(port: int, names: Sequence[str], source: str = "127.0.0.1") -> Iterator[list[socket.socket]]:
    """One source address has fewer than 30,000 ports, so a larger crowd needs several."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    clients: list[socket.socket] = []
    with ExitStack() as stack:
        for start in range(0, len(names), BATCH):
            for name in names[start : start + BATCH]:
                client = socket.create_connection(("127.0.0.1", port), PATIENCE_S, (source, 0))
                clients.append(stack.enter_context(client))
                client.sendall(f"LOGIN {name}\n".encode())
            for client in clients[start:]:
                read_until(client, b"200 OK")
        yield clients
