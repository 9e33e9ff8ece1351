"""What a session needs from its client's connection."""

from typing import Protocol


class Wire(Protocol):
    """No method raises or calls back into the session, and each does nothing once the wire is closed."""

    def write(self, data: bytes) -> None:
        """Send bytes. A client that leaves too many unread is cut off, which the session sees as a disconnect."""

    def close(self) -> None:
        """Close once what was written has reached the client. The session hears nothing more."""
