"""A supervised process's end of the socket pair that joins it to its parent. `supervised.py` has the other end.

The child sends a byte now and then to show that it does not hang, and the parent sends its orders. The kernel closes
the parent's end when the parent goes, for whatever reason.
"""

import os
import socket
from contextlib import suppress
from functools import cache
from typing import Final

VARIABLE: Final = "HALL_PARENT"
"""The descriptor, and the seconds between two signs of life."""

STARTING: Final = b"s"
"""From the child: it waits for something that it needs in order to start."""
RUNNING: Final = b"r"
"""From the child: its event loop turns."""

WAIT: Final = b"W"
"""To the child: the hall is stopping, and its turn will come."""
STOP: Final = b"S"
LEAVE: Final = b"L"
"""To the child: wait for nothing more, but write what is not stored to disk."""


class Parent:
    def __init__(self, descriptor: int, every_s: float) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.setblocking(False)
        self.socket.set_inheritable(False)
        self.every_s = every_s

    def tell(self, sign: bytes) -> None:
        with suppress(OSError):  # It is gone or frozen.
            self.socket.send(sign)

    def orders(self) -> bytes:
        """Call it when the socket is readable. Empty if the parent is gone."""
        try:
            return self.socket.recv(64)
        except ConnectionError:
            return b""


@cache
def parent() -> Parent | None:
    """`None` unless `serve` or a gateway started this process."""
    if (value := os.environ.pop(VARIABLE, None)) is None:
        return None
    descriptor, every_s = value.split()
    return Parent(int(descriptor), float(every_s))


def show_life() -> None:
    """For work that keeps the event loop from turning for long, and yet is no hang."""
    if supervisor := parent():
        supervisor.tell(RUNNING)
