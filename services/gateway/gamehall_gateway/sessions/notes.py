"""What a session notes about its connection as it goes, for the connection log."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from gamehall_gateway.sessions.redaction import quote, tidy
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.endings import describe_forfeit
from gamehall_proto.journal_pb2 import Forfeit

MAX_GAMES: Final = 20
MAX_PROBLEMS: Final = 10
MAX_TEXT_CHARACTERS: Final = 300


@dataclass(slots=True)
class ConnectionNotes:
    connection: str
    protocol: str
    opened_at: float
    wanted_name: str = ""
    """The name that the client asked for, unless it got it."""
    code: str = ""
    """Why the hall turned the client away, if it did."""
    games: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Formatted as they come, not at the close: thousands of connections may close in one turn."""
    forfeited: int = 0
    """The last game whose forfeit is among the problems."""

    def note_game(self, game: int) -> None:
        if game not in self.games:
            self.games.append(game)
            del self.games[:-MAX_GAMES]

    def note_problem(self, text: str, sent: bytes = b"") -> None:
        problem = tidy(f"sent {quote(sent)}: {text}" if sent else text, MAX_TEXT_CHARACTERS)
        self.problems = [*self.problems[1 - MAX_PROBLEMS :], problem]

    def note_forfeit(self, seat: Seat, forfeits: Iterable[Forfeit]) -> None:
        """Note the seat's own, once, for a connection that outlives it."""
        journal = seat.journal
        for forfeit in forfeits:
            if forfeit.seat == seat.index and forfeit.reason != "resigned" and self.forfeited != journal.game:
                self.forfeited, name = journal.game, journal.info().players[seat.index]
                self.note_problem(f"game {journal.game}: {describe_forfeit(forfeit, name)}")
