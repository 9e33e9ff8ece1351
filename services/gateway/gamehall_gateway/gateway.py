"""The gateway node: client sessions on one side, the matchmaker and the referees on the other."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable

from pydantic_core import from_json

from gamehall_bus.config.settings import Settings
from gamehall_bus.link import Link, Row
from gamehall_bus.member import Member
from gamehall_bus.network import Network
from gamehall_bus.node import TICK_S
from gamehall_games.game import Json
from gamehall_gateway.adapters.by_protocol import ADAPTERS
from gamehall_gateway.adapters.http_guard import HttpGuard
from gamehall_gateway.games.journals import Journals
from gamehall_gateway.games.resumes import Resumes
from gamehall_gateway.games.spectators import Spectators
from gamehall_gateway.net.backlog import Backlog
from gamehall_gateway.net.wire import Listener, Wire
from gamehall_gateway.sessions.connection_log import ConnectionLog
from gamehall_gateway.sessions.logins import Logins
from gamehall_gateway.sessions.offers import Offers
from gamehall_gateway.sessions.queries import Queries
from gamehall_gateway.sessions.session import Session
from gamehall_proto.bus_pb2 import RefereeList, Role
from gamehall_proto.lobby_pb2 import HostedKinds
from gamehall_proto.status_pb2 import Vitals

log = logging.getLogger(__name__)

GATHER_FROM_GAMES = 2000
GATHER_PER_GAME_S = 2e-6
MAX_GATHER_S = 0.02

_STOPPING = "the hall is stopping"


class Gateway(Member):
    role = Role.GATEWAY

    def __init__(self, name: str, network: Network, settings: Settings, secret: bytes) -> None:
        super().__init__(name, network, settings)
        self.secret = secret
        self.sessions: dict[Session, str] = {}
        """Each with its protocol."""
        self._by_protocol: Counter[str] = Counter()
        self.deadlines: dict[Session, float] = {}
        self.heartbeats: dict[Session, float] = {}
        self.backlog = Backlog()
        self.offers = Offers(self)
        self.queries = Queries(self)
        self.logins = Logins(self, self.queries, secret)
        self.connection_log = ConnectionLog(self)
        self.resumes = Resumes(self)
        self.journals = Journals(self, self.offers, self.resumes)
        self.spectators = Spectators(self, self.queries)
        self.catalog: dict[str, Json] = {}
        """The matchmaker's description of each game."""
        self.encoded_catalog = b"{}"
        self._soon: list[Callable[[], None]] = []
        self._addresses = {settings.bus.matchmaker}
        self._evictions = 0
        self._is_public = settings.is_public()
        self.handlers |= {RefereeList: self._on_referee_list, HostedKinds: self._on_hosted_kinds}

    def connect(self, protocol: str, wire: Wire) -> Listener:
        """A client has connected to a protocol's own port."""
        return HttpGuard(self.admit(protocol, wire))

    def admit(self, protocol: str, wire: Wire) -> Session:
        session = self._open_session(protocol, wire)
        if self.leaving:
            session.dismiss(_STOPPING)
        return session

    def switch(self, session: Session, protocol: str) -> Session:
        """Hand a session's connection and login to a new session of this protocol."""
        successor = self._open_session(protocol, session.wire)
        successor.entry = session.entry
        self.logins.transfer(session, successor)
        session.closed = True
        self.forget(session)
        session.wire.hand_to(HttpGuard(successor))  # A page can post to the port of a relay too.
        successor.switched()
        return successor

    def forget(self, session: Session) -> None:
        self._by_protocol[self.sessions.pop(session)] -= 1
        self.deadlines.pop(session, None)
        self.heartbeats.pop(session, None)
        self.offers.withdraw(session)
        if session.login:
            self.logins.release(session.login)

    def is_real_time(self, kind: str) -> bool:
        return kind in self.catalog and self.catalog[kind]["tick_ms"] > 0

    def label(self, number: int) -> str:
        """Tells one of this gateway's numbers from another gateway's."""
        return f"{self.name.partition('+')[0][-4:]}-{number}"

    def guest_name(self, ticket: int) -> str:
        """A name for a player whose protocol has none."""
        return f"guest-{self.label(ticket)}"

    def soon(self, action: Callable[[], None]) -> None:
        """Do it at the end of this turn."""
        self._soon.append(action)

    def flush(self) -> None:
        self.backlog.end_turn(self.lag)
        while self._soon:
            actions, self._soon = self._soon, []
            for action in actions:
                action()
        if self.backlog.waiting:
            self.wake_at = self.now
        super().flush()

    def on_rows(self, link: Link, rows: Iterable[Row]) -> None:
        self.journals.on_steps(rows)

    def tick(self) -> None:
        super().tick()
        games = len(self.journals.by_game)
        self.gather_s = min(games * GATHER_PER_GAME_S, MAX_GATHER_S) if games >= GATHER_FROM_GAMES else 0
        passed = self.now - self.lag
        for session in [session for session, deadline in self.deadlines.items() if deadline <= passed]:
            if self.deadlines.pop(session, None) is not None:
                session.expired()
        for session in [session for session, at in self.heartbeats.items() if at <= self.now]:
            session.beat()
        if self.heartbeats and self.wake_at > (soonest := self.now + TICK_S):
            self.wake_at = min(self.wake_at, max(soonest, min(self.heartbeats.values())))
        self.queries.tick()
        self.journals.tick()
        self.spectators.tick()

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
        return super().is_idle() and not (self.deadlines or self.spectators.by_game)

    def vitals(self) -> Vitals:
        house = Counter(self.sessions[session] for session in self.logins.house.values())
        return Vitals(games=len(self.journals.by_game), sessions=self._by_protocol - house, public=self._is_public)

    def report(self, matchmaker: Link) -> None:
        for journal in self.journals.by_game.values():
            matchmaker.send(journal.holding())
        self.logins.report(matchmaker)
        self.connection_log.report(matchmaker)
        self.offers.report(matchmaker)
        self.queries.report(matchmaker)
        self.resumes.repeat()

    def peer_lost(self, link: Link) -> None:
        self.journals.referee_lost(link)
        self.spectators.referee_lost(link)

    def wants(self, address: str) -> bool:
        return address in self._addresses

    def _open_session(self, protocol: str, wire: Wire) -> Session:
        session = ADAPTERS[protocol](self, wire)
        self.sessions[session] = protocol
        self._by_protocol[protocol] += 1
        return session

    def _on_referee_list(self, _link: Link, referee_list: RefereeList) -> None:
        """A link to a referee that is not listed stays up: a restarted matchmaker may not have met it yet."""
        self._addresses = {self.settings.bus.matchmaker, *referee_list.referees.values()}
        for _, address in sorted(referee_list.referees.items()):
            self.dial(address)

    def _on_hosted_kinds(self, _link: Link, catalog: HostedKinds) -> None:
        self.catalog, self.encoded_catalog = from_json(catalog.games), catalog.games

    def _give_up_seats(self, text: str) -> None:
        """No player is made to leave: the eviction settles all of a game's seats at once, so none wins by chance."""
        for journal in self.journals.by_game.values():
            for seat in journal.seats.values():
                if session := seat.vacate():
                    session.dismiss(text)
        self.journals.clear()
