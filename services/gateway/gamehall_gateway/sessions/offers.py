"""The offers to play that a gateway's players have made.

Each offer has a ticket, which is bound to at most one game. So a player that the matchmaker pairs twice, as it may
after a restart or a lost message, still gets one game.
"""

from collections.abc import Iterable

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_gateway.sessions.session import Session
from gamehall_proto.bus_pb2 import Offer, Withdrawal
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import OfferRefused, Waiting


class Offers:
    def __init__(self, node: Member) -> None:
        self._node = node
        self._issued = 0
        self.is_closed = False
        """The gateway is stopping, so no more games begin here. A job's program still plays its one game."""
        self.open: dict[int, Session] = {}
        self._repeated: set[int] = set()
        """Tickets that were offered again on a new link, when a game may already have been on its way for them."""

    def issue(self) -> int:
        self._issued += 1
        return self._issued

    def offer(self, session: Session) -> None:
        """Offer the session's player for a game, in place of any earlier offer.

        A job's program keeps to its first. By replacing it as its game opens, it could make every game void.
        """
        if not (session.ticket and session.is_in_job()):
            self._offer_anew(session)

    def _offer_anew(self, session: Session) -> None:
        self.withdraw(session)
        if self.is_closed and not session.is_in_job():
            return
        session.ticket = self.issue()
        self.open[session.ticket] = session
        self._node.tell_matchmaker(_offer_of(session))

    def withdraw(self, session: Session) -> None:
        if ticket := session.ticket:
            self._repeated.discard(ticket)
            self.take(ticket)
            self._node.tell_matchmaker(Withdrawal(ticket=ticket))

    def take(self, ticket: int) -> Session:
        session = self.open.pop(ticket)
        session.ticket = 0
        if ticket in self._repeated:
            self._repeated.remove(ticket)
            self._node.tell_matchmaker(Withdrawal(ticket=ticket))
        return session

    def renew(self, tickets: Iterable[int]) -> None:
        """Replace those of the tickets that are still open."""
        for ticket in tickets:
            if session := self.open.get(ticket):
                self._offer_anew(session)

    def call_off(self, tickets: Iterable[int], ending: Ending) -> None:
        """The game for which these tickets were used is void."""
        for ticket in tickets:
            if ticket in self.open:
                self.take(ticket).game_failed(ending)

    def report(self, matchmaker: Link) -> None:
        self._repeated = set(self.open)
        for session in self.open.values():
            matchmaker.send(_offer_of(session))

    def on_waiting(self, _link: Link, waiting: Waiting) -> None:
        if session := self.open.get(waiting.ticket):
            session.waiting(waiting)

    def on_refused(self, _link: Link, refused: OfferRefused) -> None:
        if session := self.open.get(refused.ticket):
            session.dismiss(refused.text, "bad_options")


def _offer_of(session: Session) -> Offer:
    offer = session.offer()
    if session.login and session.login.job:
        offer.job = session.login.job
    return offer
