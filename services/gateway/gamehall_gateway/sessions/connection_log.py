"""The gateway's half of the connection log: an entry for each connection, which the matchmaker gets when it closes."""

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from pydantic_core import to_json

from gamehall_bus.link import Link
from gamehall_gateway.sessions.redaction import quote, tidy
from gamehall_proto.endings import describe
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import LogAnswer, LogEntry, LogQuery

if TYPE_CHECKING:
    from gamehall_gateway.gateway import Gateway
    from gamehall_gateway.sessions.seat import Seat
    from gamehall_gateway.sessions.session import Session

MAX_GAMES: Final = 20
MAX_PROBLEMS: Final = 10
MAX_TEXT_CHARACTERS: Final = 300
MAX_UNTOLD: Final = 1000

_PLAIN_ENDS: Final = {
    "disconnected": "the client closed the connection, or it broke",
    "quit": "the client left",
    "lost": "it lost the game, and this protocol then closes the connection",
}


@dataclass(slots=True)
class ConnectionNotes:
    connection: str
    opened_at: float
    claimed: str = ""
    """The name that the client asked for, unless it got it."""
    code: str = ""
    """Why the hall turned the client away, if it did."""
    games: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Spelt as they come, within the connection's share of a turn. Many connections may close in one turn."""

    def note_game(self, game: int) -> None:
        if game not in self.games:
            self.games = [*self.games[1 - MAX_GAMES :], game]

    def note_problem(self, text: str, sent: bytes = b"") -> None:
        problem = tidy(f"sent {quote(sent)}: {text}" if sent else text, MAX_TEXT_CHARACTERS)
        self.problems = [*self.problems[1 - MAX_PROBLEMS :], problem]

    def note_forfeit(self, seat: "Seat", ending: Ending) -> None:
        """For a connection that outlives its game."""
        if ending.HasField("forfeited") and ending.forfeited == seat.index and ending.reason != "resigned":
            self.note_problem(f"game {seat.journal.game}: {describe(ending, seat.journal.info().players)}")


class ConnectionLog:
    def __init__(self, gateway: "Gateway") -> None:
        self._gateway = gateway
        self._begun = 0
        self._untold: deque[tuple[LogEntry, float]] = deque(maxlen=MAX_UNTOLD)
        """Those that wait for a matchmaker, each with the time of its closing."""
        gateway.handlers[LogQuery] = self._on_query

    def begin(self) -> ConnectionNotes:
        self._begun += 1
        return ConnectionNotes(self._gateway.label(self._begun), self._gateway.now)

    def close(self, session: "Session", entry: ConnectionNotes, reason: str, detail: str) -> None:
        is_passer_by = not (session.login or entry.claimed or entry.problems or entry.code or session.arrived())
        if is_passer_by and reason in _PLAIN_ENDS:
            return
        told = self._spell(session, entry, entry.code or reason, detail or _PLAIN_ENDS.get(reason, ""))
        told.closed_ago_s = 0
        if self._gateway.matchmaker:
            self._gateway.matchmaker.send(told)
        else:
            self._untold.append((told, self._gateway.now))

    def report(self, matchmaker: Link) -> None:
        while self._untold:
            told, closed_at = self._untold.popleft()
            told.closed_ago_s = self._gateway.now - closed_at
            told.opened_ago_s += told.closed_ago_s
            matchmaker.send(told)

    def _on_query(self, link: Link, query: LogQuery) -> None:
        sessions = filter(None, map(self._gateway.logins.sessions.get, query.logins))
        entries = [self._spell(session, session.entry, "", "") for session in sessions if session.entry]
        link.send(LogAnswer(request=query.request, open=entries))

    def _spell(self, session: "Session", entry: ConnectionNotes, reason: str, message: str) -> LogEntry:
        account = {
            "connection": entry.connection,
            "protocol": self._gateway.sessions[session],
            "reason": reason,
            "message": tidy(message, MAX_TEXT_CHARACTERS),
            "expected": session.expected(),
            "arrived": quote(session.arrived()),
            "problems": entry.problems,
        }
        return LogEntry(
            name=session.login.name if session.login else "",
            registered=bool(session.login and session.login.registered),
            claimed=entry.claimed,
            opened_ago_s=self._gateway.now - entry.opened_at,
            account=to_json(account),
            games=entry.games,
        )
