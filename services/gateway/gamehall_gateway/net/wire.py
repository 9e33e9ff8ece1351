"""What a session needs from its client's connection."""

from typing import Protocol


class Listener(Protocol):
    """What a connection tells its session."""

    def received(self, data: bytes) -> None: ...

    def ended(self) -> None: ...

    def lost(self) -> None: ...


class Wire(Protocol):
    """No method raises or calls back into the session, and each does nothing once the wire is closed."""

    def write(self, data: bytes) -> None:
        """Send bytes. A client that leaves too many unread is cut off, which the session sees as a disconnect."""

    def close(self) -> None:
        """Close once what was written has reached the client. The session hears nothing more."""

    def set_paused(self, paused: bool) -> None:
        """Leave the client's bytes unread for now, or go on reading."""

    def hand_to(self, listener: Listener) -> None:
        """From now on, tell this listener instead."""

    def peer(self) -> str:
        """The IP address of the other end. Empty while there is none."""

    def dial_back(self, port: int, listener: Listener) -> "Wire | None":
        """Begin a second connection, to that same address and no other. A failure is `None`, or later `lost`."""
