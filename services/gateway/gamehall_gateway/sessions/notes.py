"""What a session notes about its connection as it goes, for the connection log."""

from dataclasses import dataclass, field
from typing import Final

from gamehall_gateway.sessions.redaction import quote, tidy
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.endings import describe
from gamehall_proto.journal_pb2 import Ending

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

    def note_game(self, game: int) -> None:
        if game not in self.games:
            self.games = [*self.games[1 - MAX_GAMES :], game]

    def note_problem(self, text: str, sent: bytes = b"") -> None:
        problem = tidy(f"sent {quote(sent)}: {text}" if sent else text, MAX_TEXT_CHARACTERS)
        self.problems = [*self.problems[1 - MAX_PROBLEMS :], problem]

    def note_forfeit(self, seat: Seat, ending: Ending) -> None:
        """For a connection that outlives its game."""
        if ending.HasField("forfeited") and ending.forfeited == seat.index and ending.reason != "resigned":
            self.note_problem(f"game {seat.journal.game}: {describe(ending, seat.journal.info().players)}")
