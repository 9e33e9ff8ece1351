"""The parts of a load run that depend on the operating system."""

import asyncio
import socket
import sys
from typing import Any

_MAX_DESCRIPTORS = 10_240
"""More bots than this would wait on one another in a process's single loop."""
_BOTS_PER_SOURCE = 1000
_MAX_SOURCES = 254
_IP_BIND_ADDRESS_NO_PORT = 24

Address = tuple[Any, ...]

if sys.platform == "win32":
    new_event_loop = asyncio.new_event_loop

    def raise_descriptor_limit() -> int:
        return _MAX_DESCRIPTORS

else:
    import resource

    import uvloop

    new_event_loop = uvloop.new_event_loop

    def raise_descriptor_limit() -> int:
        """Raise the limit of this process and its children as far as is allowed and useful, and return that."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        limit = _MAX_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _MAX_DESCRIPTORS)
        if soft != resource.RLIM_INFINITY and soft < limit:
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
        return limit


def prepare_socket(connection: socket.socket, address: Address, bot_number: int) -> None:
    """One source address runs out of ports near 28,000 connections, so on Linux a loopback load uses several."""
    connection.setblocking(False)
    if sys.platform == "linux" and address[0].startswith("127."):
        connection.setsockopt(socket.IPPROTO_IP, _IP_BIND_ADDRESS_NO_PORT, 1)
        connection.bind((f"127.0.0.{1 + bot_number // _BOTS_PER_SOURCE % _MAX_SOURCES}", 0))
