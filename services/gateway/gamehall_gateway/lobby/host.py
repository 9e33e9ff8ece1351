"""What a lobby session needs from its gateway, beyond what every session does."""

from collections.abc import Callable
from typing import Protocol

from gamehall_games.game import Json
from gamehall_gateway.games.audience import Spectator, Wishes
from gamehall_gateway.games.resumes import ResumeRequest
from gamehall_gateway.sessions.host import HostOf
from gamehall_gateway.sessions.seat import Seat
from gamehall_gateway.sessions.session import Session
from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest


class LobbyHost(HostOf[Session], Protocol):
    lag: float
    secret: bytes
    """Signs the tokens of seats."""
    catalog: dict[str, Json]
    """The matchmaker's description of each kind of game. Empty until there has been a matchmaker."""
    encoded_catalog: bytes
    observers: set[Session]
    """They may observe several games and need no login for that. Without one, they count as no player."""

    def set_heartbeat(self, session: Session, seconds: float) -> None:
        """Call `beat` after so long."""

    def switch(self, session: Session, protocol: str) -> Session:
        """Hand a session's connection and login to a new session of this protocol."""

    def ask_encoded(
        self, request: MatchmakerRequest, on_answer: Callable[[bytes], None], on_error: Callable[[HallError], None]
    ) -> None:
        """Like `ask`, for an answer that is only passed on."""

    # Leaving a seat and coming back

    def keep_seat(self, seat: Seat) -> None:
        """Keep a seat for its player to resume."""

    def resume(self, game: int, request: ResumeRequest) -> None:
        """On success the session gets its seat, and `game_started`."""

    def withdraw(self, session: Session) -> None:
        """Take back the session's offer, if it has one."""

    # Watching

    def watch(self, game: int, spectator: Spectator, wishes: Wishes) -> None:
        """The spectator is then `admitted`, or `turned_away`."""

    def unwatch(self, game: int, spectator: Spectator) -> None: ...

    def comment(self, game: int, author: str, text: str) -> None:
        """Raises `HallError` if the game takes no comment now."""

    def is_muted(self, session: Session) -> bool: ...
