"""Turns away a connection that begins as an HTTP request.

Any web page can make a browser post to a port on its own machine, and the lines of the body would pass for commands.
"""

from typing import Final

from gamehall_gateway.sessions.session import Session

_METHODS: Final = b"GET", b"HEAD", b"POST", b"PUT", b"PATCH", b"DELETE", b"OPTIONS"
_OPENINGS: Final = tuple(method + b" /" for method in _METHODS)
_BEGINNINGS: Final = frozenset(opening[:end] for opening in _OPENINGS for end in range(len(opening)))


class HttpGuard:
    """Listens in a session's place until the first bytes have decided. No line can end before then."""

    __slots__ = ("_heard", "_session")

    def __init__(self, session: Session) -> None:
        self._session = session
        self._heard = b""

    def received(self, data: bytes) -> None:
        session = self._session
        self._heard += data
        if self._heard.startswith(_OPENINGS):
            session.dismiss("this port does not speak HTTP: the site is on the hall's web port", "bad_request")
            return
        if self._heard not in _BEGINNINGS:
            session.wire.hand_to(session)
        session.received(data)

    def ended(self) -> None:
        self._session.ended()

    def lost(self, why_dropped: str = "") -> None:
        self._session.lost(why_dropped)
