"""Players who have asked for their seats back.

Resuming is a hand-over in which one seat has a new ticket. A claim lasts from the request until the new epoch's
seal names that ticket, whether or not its player is still connected.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gamehall_games.game import Json
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.queries.games import HoldsJournal, ResumeSeat

if TYPE_CHECKING:
    from gamehall_gateway.gateway import Gateway
    from gamehall_gateway.sessions.session import Session


@dataclass(slots=True)
class ResumeRequest:
    session: "Session"
    seat: int
    key: str
    on_ended: Callable[[Ending, list[str]], None]
    on_error: Callable[[HallError], None]
    answered: bool = False
    refused: bool = False
    """Its player was told to try again, so to ask for the seat once more could take it from that later try."""


class Resumes:
    def __init__(self, gateway: "Gateway") -> None:
        self._gateway = gateway
        self.open: dict[int, dict[int, ResumeRequest]] = {}
        """By game and ticket."""

    def make(self, game: int, claim: ResumeRequest) -> None:
        """On success the session gets its seat, and `game_started`."""
        ticket = self._gateway.offers.issue()
        self.open.setdefault(game, {})[ticket] = claim
        self._ask(game, ticket, claim)

    def take(self, game: int, ticket: int) -> ResumeRequest | None:
        claim = self.open.get(game, {}).pop(ticket, None)
        if not self.open.get(game, True):
            del self.open[game]
        return claim

    def repeat(self, game: int | None = None) -> None:
        """Ask again, for one game that has ended, or for all because the matchmaker may have forgotten."""
        for each in list(self.open) if game is None else [game]:
            for ticket, claim in self.open.get(each, {}).items():
                if claim.refused:
                    self._drop_unless_awaited(each, ticket)
                elif claim.answered:
                    self._ask(each, ticket, claim)

    def _drop_unless_awaited(self, game: int, ticket: int) -> None:
        """A seal that finds neither a journal nor a claim here would void the game."""

        def on_answer(is_holder: Json) -> None:
            if not is_holder:
                self.take(game, ticket)

        self._gateway.queries.ask(HoldsJournal(game=game), on_answer, lambda _error: None)

    def _ask(self, game: int, ticket: int, claim: ResumeRequest) -> None:
        def on_answer(answer: Json) -> None:
            claim.answered = True
            if "ending" in answer and self.take(game, ticket):
                claim.on_ended(Ending.FromString(bytes.fromhex(answer["ending"])), answer["players"])
            elif answer.get("granted"):
                self._gateway.logins.grant(claim.session, answer["granted"])

        def on_error(error: HallError) -> None:
            # The claim stays if the matchmaker is only away: it may have acted on it before it went.
            claim.refused = True
            if error.code != "unavailable":
                self.take(game, ticket)
            claim.on_error(error)

        claim.answered = False
        session = claim.session
        # A closed session wants no name, and any number but 0 says so.
        login = session.login.login if session.login else int(session.closed)
        request = ResumeSeat(game=game, seat=claim.seat, key=claim.key, ticket=ticket, login=login)
        self._gateway.queries.ask(request, on_answer, on_error)
