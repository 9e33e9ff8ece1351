"""What a session needs from its client's connection."""

from typing import Final, Protocol

UNREAD: Final = "it left too much of what the hall sent unread"
FAILED: Final = "the hall failed on what it sent"


class Listener(Protocol):
    """What a connection tells its session."""

    def received(self, data: bytes) -> None: ...

    def ended(self) -> None: ...

    def lost(self, why_dropped: str = "") -> None:
        """The connection is gone. `why_dropped` is empty unless the hall has ended it."""


class Wire(Protocol):
    """No method raises or calls back into the session, and each does nothing once the wire is closed."""

    def write(self, data: bytes) -> None:
        """Send bytes. A client that leaves too many unread is cut off, and the session hears `lost`."""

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
