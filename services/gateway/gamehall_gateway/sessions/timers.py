"""Each session's deadline and next heartbeat."""

import math

from gamehall_bus.node import Node
from gamehall_gateway.sessions.session import Session


class Timers:
    def __init__(self, node: Node) -> None:
        self._node = node
        self.deadlines: dict[Session, float] = {}
        self.heartbeats: dict[Session, float] = {}

    def set_deadline(self, session: Session, seconds: float) -> None:
        self.deadlines[session] = self._node.now + seconds

    def clear_deadline(self, session: Session) -> None:
        self.deadlines.pop(session, None)

    def set_heartbeat(self, session: Session, seconds: float) -> None:
        self.heartbeats[session] = self._node.now + seconds

    def forget(self, session: Session) -> None:
        self.deadlines.pop(session, None)
        self.heartbeats.pop(session, None)

    def next_heartbeat_at(self) -> float:
        return min(self.heartbeats.values(), default=math.inf)

    def tick(self) -> None:
        """A deadline is extended by the gateway's lag, since the client's bytes may be waiting unread."""
        now, passed = self._node.now, self._node.now - self._node.lag
        for session in [session for session, deadline in self.deadlines.items() if deadline <= passed]:
            if self.deadlines.pop(session, None) is not None:
                session.expired()
        for session in [session for session, at in self.heartbeats.items() if at <= now]:
            session.beat()
