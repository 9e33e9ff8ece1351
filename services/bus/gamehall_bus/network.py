"""What a node needs from the world. ZeroMQ provides it in a real process, and a fake in a simulation."""

from typing import Protocol


class Network(Protocol):
    """Carries frames along routes. It may lose frames, but never reorders or repeats those of one route.

    A route names one dial, and both ends know it by the same bytes.
    """

    def dial(self, route: bytes, address: str) -> None:
        """Open a route to HOST:PORT. Never blocks; frames sent before it connects are queued."""

    def hang_up(self, route: bytes) -> None:
        """Close a route that this node dialled."""

    def send(self, route: bytes, frame: bytes) -> bool:
        """Queue a frame, on a dialled route or in reply. False if the peer is gone or its queue is full."""
