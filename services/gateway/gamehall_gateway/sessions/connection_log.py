"""The gateway's half of the connection log: it reports each connection to the matchmaker when it closes."""

from collections import deque
from collections.abc import Mapping
from typing import Final

from pydantic_core import to_json

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_gateway.sessions.notes import MAX_TEXT_CHARACTERS, ConnectionNotes
from gamehall_gateway.sessions.redaction import quote, tidy
from gamehall_gateway.sessions.session import Session
from gamehall_proto.lobby_pb2 import LogAnswer, LogQuery, LogRow

MAX_UNSENT: Final = 1000

_PLAIN_ENDS: Final = {
    "disconnected": "the client closed the connection, or it broke",
    "quit": "the client left",
    "lost": "it lost the game, and this protocol then closes the connection",
}


class ConnectionLog:
    def __init__(self, node: Member, by_login: Mapping[int, Session]) -> None:
        self._node = node
        self._by_login = by_login
        self._unsent: deque[tuple[LogRow, float]] = deque(maxlen=MAX_UNSENT)
        """Those that wait for a matchmaker, each with the time of its closing."""

    def close(self, session: Session, reason: str, detail: str) -> None:
        if not (notes := session.notes):
            return
        is_eventful = session.login or notes.wanted_name or notes.problems or notes.code or session.arrived()
        if not is_eventful and reason in _PLAIN_ENDS:
            return
        row = self._describe(session, notes, notes.code or reason, detail or _PLAIN_ENDS.get(reason, ""))
        row.closed_ago_s = 0
        if self._node.matchmaker:
            self._node.matchmaker.send(row)
        else:
            self._unsent.append((row, self._node.now))

    def report(self, matchmaker: Link) -> None:
        while self._unsent:
            row, closed_at = self._unsent.popleft()
            row.closed_ago_s = self._node.now - closed_at
            row.opened_ago_s += row.closed_ago_s
            matchmaker.send(row)

    def on_query(self, link: Link, query: LogQuery) -> None:
        sessions = filter(None, map(self._by_login.get, query.logins))
        rows = [self._describe(session, session.notes, "", "") for session in sessions if session.notes]
        link.send(LogAnswer(request=query.request, open=rows))

    def _describe(self, session: Session, notes: ConnectionNotes, reason: str, message: str) -> LogRow:
        details = {
            "connection": notes.connection,
            "protocol": notes.protocol,
            "reason": reason,
            "message": tidy(message, MAX_TEXT_CHARACTERS),
            "expected": session.expected(),
            "arrived": quote(session.arrived()),
            "problems": notes.problems,
        }
        return LogRow(
            name=session.login.name if session.login else "",
            registered=bool(session.login and session.login.registered),
            wanted_name=notes.wanted_name,
            opened_ago_s=self._node.now - notes.opened_at,
            details=to_json(details),
            games=notes.games,
        )
