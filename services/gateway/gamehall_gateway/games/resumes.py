"""Players who have asked for their seats back.

Resuming is a hand-over in which one seat has a new ticket. A request stays open until the new epoch's seal
names that ticket, whether or not its player is still connected.
"""

from collections.abc import Callable
from dataclasses import dataclass

from gamehall_games.game import Json
from gamehall_gateway.sessions.logins import Logins
from gamehall_gateway.sessions.offers import Offers
from gamehall_gateway.sessions.queries import Queries
from gamehall_gateway.sessions.session import Session
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.queries.games import HoldsJournal, ResumeSeat


@dataclass(slots=True)
class ResumeRequest:
    session: Session
    seat: int
    key: str
    on_ended: Callable[[Ending, list[str]], None]
    on_error: Callable[[HallError], None]
    answered: bool = False
    refused: bool = False
    """Its player was told to try again, so to ask for the seat once more could take it from that later try."""


class Resumes:
    def __init__(self, offers: Offers, logins: Logins, queries: Queries) -> None:
        self._offers = offers
        self._logins = logins
        self._queries = queries
        self.open: dict[int, dict[int, ResumeRequest]] = {}
        """By game and ticket."""

    def add(self, game: int, request: ResumeRequest) -> None:
        """On success the session gets its seat, and `game_started`."""
        ticket = self._offers.issue()
        self.open.setdefault(game, {})[ticket] = request
        self._ask(game, ticket, request)

    def take(self, game: int, ticket: int) -> ResumeRequest | None:
        request = self.open.get(game, {}).pop(ticket, None)
        if not self.open.get(game, True):
            del self.open[game]
        return request

    def repeat(self, game: int | None = None) -> None:
        """Ask again, for one game that has ended, or for all because the matchmaker may have forgotten."""
        for each in list(self.open) if game is None else [game]:
            for ticket, request in self.open.get(each, {}).items():
                if request.refused:
                    self._drop_unless_awaited(each, ticket)
                elif request.answered:
                    self._ask(each, ticket, request)

    def _drop_unless_awaited(self, game: int, ticket: int) -> None:
        """A seal that finds neither a journal nor a request here would void the game."""

        def on_answer(is_holder: Json) -> None:
            if not is_holder:
                self.take(game, ticket)

        self._queries.ask(HoldsJournal(game=game), on_answer, lambda _error: None)

    def _ask(self, game: int, ticket: int, request: ResumeRequest) -> None:
        def on_answer(answer: Json) -> None:
            request.answered = True
            if "ending" in answer and self.take(game, ticket):
                request.on_ended(Ending.FromString(bytes.fromhex(answer["ending"])), answer["players"])
            elif answer.get("granted"):
                self._logins.grant(request.session, answer["granted"])

        def on_error(error: HallError) -> None:
            # The request stays if the matchmaker is only away: it may have acted on it before it went.
            request.refused = True
            if error.code != "unavailable":
                self.take(game, ticket)
            request.on_error(error)

        request.answered = False
        session = request.session
        # A closed session wants no name, and any number but 0 says so.
        login = session.login.login if session.login else int(session.closed)
        query = ResumeSeat(
            game=game, seat=request.seat, key=request.key, ticket=ticket, login=login, omitted=session.omitted
        )
        self._queries.ask(query, on_answer, on_error)
