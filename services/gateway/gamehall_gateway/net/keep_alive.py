"""TCP keep-alive. A NAT or a load balancer forgets a quiet connection in minutes, and a kernel waits for two hours."""

import socket
from typing import Final

IDLE_S: Final = 60
INTERVAL_S: Final = 20
PROBES: Final = 9
"""A client that answers none of these is gone."""

_TIMES: Final = {
    "TCP_KEEPIDLE": IDLE_S,
    "TCP_KEEPALIVE": IDLE_S,  # The same, on macOS.
    "TCP_KEEPINTVL": INTERVAL_S,
    "TCP_KEEPCNT": PROBES,
}


def keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in _TIMES.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
