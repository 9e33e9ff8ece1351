"""The gateway node: client sessions on one side, the matchmaker and the referees on the other."""

import logging
from collections import Counter
from collections.abc import Iterable

from gamehall_bus.link import Link, Row
from gamehall_bus.member import Member
from gamehall_bus.network import Network
from gamehall_bus.settings import Settings
from gamehall_gateway.adapters.registry import ADAPTERS
from gamehall_gateway.journals import Journals
from gamehall_gateway.session import Session
from gamehall_gateway.tickets import Tickets
from gamehall_gateway.wire import Wire
from gamehall_proto.bus_pb2 import Role, Roster
from gamehall_proto.status_pb2 import Vitals

log = logging.getLogger(__name__)

_STOPPING = "the hall is stopping"


class Gateway(Member):
    role = Role.GATEWAY

    def __init__(self, name: str, network: Network, settings: Settings, secret: bytes) -> None:
        super().__init__(name, network, settings)
        self.secret = secret
        self.sessions: dict[Session, str] = {}
        """Each with its protocol."""
        self.deadlines: dict[Session, float] = {}
        self.tickets = Tickets(self)
        self.journals = Journals(self, self.tickets)
        self._addresses = {settings.bus.matchmaker}
        self._evictions = 0
        self.handlers[Roster] = self._on_roster

    def connect(self, protocol: str, wire: Wire) -> Session:
        """A client has connected."""
        session = ADAPTERS[protocol](self, wire)
        self.sessions[session] = protocol
        if self.leaving:
            session.dismiss(_STOPPING)
        return session

    def forget(self, session: Session) -> None:
        del self.sessions[session]
        self.deadlines.pop(session, None)
        self.tickets.withdraw(session)

    def on_rows(self, link: Link, rows: Iterable[Row]) -> None:
        self.journals.on_steps(rows)

    def tick(self) -> None:
        super().tick()
        passed = self.now - self.lag
        for session in [session for session, deadline in self.deadlines.items() if deadline <= passed]:
            if self.deadlines.pop(session, None) is not None:
                session.expired()

    def stop(self) -> None:
        self._give_up_seats(_STOPPING)
        for session in list(self.sessions):
            session.dismiss(_STOPPING)
        super().stop()

    def evicted(self) -> None:
        log.warning("evicted by the matchmaker: giving up %d games", len(self.journals.by_game))
        self._give_up_seats("the hall lost touch with this gateway, and the game went on without it")
        self._evictions += 1
        self.rename(f"{self.name.partition('+')[0]}+{self._evictions}")

    def has_games(self) -> bool:
        return bool(self.journals.by_game)

    def is_idle(self) -> bool:
        return super().is_idle() and not self.deadlines

    def vitals(self) -> Vitals:
        return Vitals(games=len(self.journals.by_game), sessions=Counter(self.sessions.values()))

    def report(self, matchmaker: Link) -> None:
        for journal in self.journals.by_game.values():
            matchmaker.send(journal.holding())
        self.tickets.report(matchmaker)

    def peer_lost(self, link: Link) -> None:
        self.journals.referee_lost(link)

    def wants(self, address: str) -> bool:
        return address in self._addresses

    def _on_roster(self, _link: Link, roster: Roster) -> None:
        """A link to a referee that is not listed stays up: a restarted matchmaker may not have met it yet."""
        self._addresses = {self.settings.bus.matchmaker, *roster.referees.values()}
        for _, address in sorted(roster.referees.items()):
            self.dial(address)

    def _give_up_seats(self, text: str) -> None:
        """No player is made to leave: the eviction settles all of a game's seats at once, so none wins by chance."""
        for journal in self.journals.by_game.values():
            for seat in journal.seats.values():
                if session := seat.session:
                    session.seat = seat.session = None
                    session.dismiss(text)
        self.journals.clear()
