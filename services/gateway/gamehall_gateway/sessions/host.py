"""What a session needs from its gateway."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json
from gamehall_gateway.net.backlog import Reader, Steps
from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest

S = TypeVar("S", contravariant=True)
"""The class of sessions, which is defined on top of this."""


class Login(NamedTuple):
    login: int
    name: str
    registered: bool = False
    house: bool = False
    token_mark: str = ""
    job: int = 0
    """The runner's job in which it has a seat. Such a login plays that one game, and can do nothing else."""


class HostOf(Protocol[S]):
    now: float
    settings: Settings

    def run(self, reader: Reader, steps: Steps) -> None:
        """Do the work that a read brings, now or in the reader's share of later turns."""

    def soon(self, action: Callable[[], None]) -> None:
        """Do it at the end of this turn."""

    def set_deadline(self, session: S, seconds: float) -> None:
        """Call `expired` after so long, in place of any earlier deadline."""

    def clear_deadline(self, session: S) -> None: ...

    def label(self, number: int) -> str:
        """Tells one of this gateway's numbers from another gateway's."""

    def log_in(
        self,
        session: S,
        name: str,
        token: str,
        on_granted: Callable[[Login], None],
        on_error: Callable[[HallError], None],
        *,
        fit: bool = False,
        to_play: bool = False,
        force: bool = False,
    ) -> None:
        """Ask for a name. With `fit`, one that is invalid or taken is changed instead of refused.

        With `to_play`, a guest is refused where guests cannot play. A switched session keeps the name that it has.
        With `force`, a token takes its name even from a connection that is playing.
        """

    def offer(self, session: S) -> None:
        """Offer the session's player for a game, in place of any earlier offer."""

    def ask(
        self, request: MatchmakerRequest, on_answer: Callable[[Json], None], on_error: Callable[[HallError], None]
    ) -> None:
        """Put a query to the matchmaker."""

    def report_fault(self, session: S, kind: str, cause: str) -> None:
        """A client that came to play this game has broken its protocol. Call it before closing."""

    def session_closed(self, session: S, reason: str, detail: str) -> None:
        """Log the connection, and release its offer, its name and its timers."""
