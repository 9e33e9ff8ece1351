"""The gateway node: client sessions on one side, the matchmaker and the referees on the other."""

import itertools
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
from gamehall_gateway.graceful_stop import FAREWELL, GracefulStop
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.net.backlog import Backlog
from gamehall_gateway.net.gathering import gather_s
from gamehall_gateway.net.wire import Listener, Wire
from gamehall_gateway.sessions.connection_log import ConnectionLog
from gamehall_gateway.sessions.logins import Logins
from gamehall_gateway.sessions.notes import ConnectionNotes
from gamehall_gateway.sessions.offers import Offers
from gamehall_gateway.sessions.queries import Queries
from gamehall_gateway.sessions.session import Session
from gamehall_gateway.sessions.timers import Timers
from gamehall_proto import bus_pb2, lobby_pb2
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.status_pb2 import Vitals

log = logging.getLogger(__name__)

_STOPPING = "the hall is stopping"


class Gateway(Member):
    """Joins the parts, and is the `Host` and `LobbyHost` of every session."""

    role = Role.GATEWAY

    def __init__(self, name: str, network: Network, settings: Settings, secret: bytes) -> None:
        super().__init__(name, network, settings)
        self.secret = secret
        self.workers = 1
        """How many serve in its pool, and so share its machine."""
        self.catalog: dict[str, Json] = {}
        self.encoded_catalog = b"{}"
        self.sessions: dict[Session, str] = {}
        """Each with its protocol."""
        self.observers: set[Session] = set()
        self._by_protocol: Counter[str] = Counter()
        self._connection_numbers = itertools.count(1)
        self._soon: list[Callable[[], None]] = []
        self._addresses = {settings.bus.matchmaker}
        self._evictions = 0
        self._graceful_stop: GracefulStop | None = None
        self._is_public = settings.is_public()

        self.backlog = Backlog()
        self.timers = Timers(self)
        self.offers = Offers(self)
        self.queries = Queries(self)
        self.logins = Logins(self, self.queries, secret)
        self.connection_log = ConnectionLog(self, self.logins.sessions)
        self.resumes = Resumes(self.offers, self.logins, self.queries)
        self.journals = Journals(self, self.offers, self.resumes)
        self.spectators = Spectators(self, self.queries)

        # The host's methods that a part provides. They are bound, since a wrapper would add a call to each move.
        self.run = self.backlog.run
        self.set_deadline = self.timers.set_deadline
        self.clear_deadline = self.timers.clear_deadline
        self.set_heartbeat = self.timers.set_heartbeat
        self.offer = self.offers.offer
        self.withdraw = self.offers.withdraw
        self.ask = self.queries.ask
        self.ask_encoded = self.queries.ask_encoded
        self.log_in = self.logins.request
        self.report_fault = self.logins.report_fault
        self.is_muted = self.logins.is_muted
        self.resume = self.resumes.add
        self.keep_seat = self.journals.keep_seat
        self.watch = self.spectators.join
        self.unwatch = self.spectators.leave
        self.comment = self.spectators.comment

        self.handlers |= {
            # From the matchmaker
            bus_pb2.RefereeList: self._on_referee_list,
            lobby_pb2.HostedKinds: self._on_hosted_kinds,
            lobby_pb2.Waiting: self.offers.on_waiting,
            lobby_pb2.OfferRefused: self.offers.on_refused,
            lobby_pb2.Answer: self.queries.on_answer,
            lobby_pb2.Kick: self.logins.on_kick,
            lobby_pb2.Muted: self.logins.on_muted,
            lobby_pb2.TournamentOver: self.logins.on_tournament_over,
            lobby_pb2.LogQuery: self.connection_log.on_query,
            bus_pb2.Release: self.journals.on_release,
            # From a referee, about a game with a seat here. Its moves come as rows, to `on_rows`.
            bus_pb2.Begin: self.journals.on_begin,
            bus_pb2.Start: self.journals.on_start,
            bus_pb2.Refusal: self.journals.on_refusal,
            bus_pb2.ClockQuery: self.journals.on_clock_query,
            bus_pb2.Confirm: self.journals.on_confirm,
            bus_pb2.End: self.journals.on_end,
            bus_pb2.Announce: self.journals.on_announce,
            bus_pb2.Seal: self.journals.on_seal,
            bus_pb2.Reseat: self.journals.on_reseat,
            # From a referee, about a game that is watched here
            lobby_pb2.Scene: self.spectators.on_scene,
            lobby_pb2.Moves: self.spectators.on_moves,
            lobby_pb2.Comment: self.spectators.on_comment,
            lobby_pb2.WatchOver: self.spectators.on_watch_over,
        }

    # For the process

    def connect(self, protocol: str, wire: Wire) -> Listener:
        """A client has connected to a protocol's own port."""
        return HttpGuard(self.admit(protocol, wire))

    def admit(self, protocol: str, wire: Wire) -> Session:
        session = self._open_session(protocol, wire)
        if self.leaving or self._graceful_stop:
            session.dismiss(self._farewell())
        return session

    def is_needed(self) -> bool:
        """Whether the hall would miss anything if this node left now. With no matchmaker it could not say goodbye."""
        held = self.sessions or self.journals.by_game or self.resumes.open or self.queries.open or self.unstored.by_game
        return bool(held) or not self.ready

    # For sessions

    def switch(self, session: Session, protocol: str) -> Session:
        successor = self._open_session(protocol, session.wire)
        successor.notes = session.notes
        if successor.notes:
            successor.notes.protocol = protocol
        self.logins.transfer(session, successor)
        session.closed = True
        self._forget(session)
        session.wire.hand_to(HttpGuard(successor))  # A page can post to the port of a relay too.
        successor.switched()
        return successor

    def session_closed(self, session: Session, reason: str, detail: str) -> None:
        self.connection_log.close(session, reason, detail)
        self._forget(session)

    def label(self, number: int) -> str:
        return f"{self.name.partition('+')[0][-4:]}-{number}"

    def soon(self, action: Callable[[], None]) -> None:
        self._soon.append(action)

    # As a node of the bus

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
        self.gather_s = gather_s(len(self.journals.by_game), self.workers)
        self.timers.tick()
        if self.wake_at > (soonest := self.now + TICK_S):
            self.wake_at = min(self.wake_at, max(soonest, self.timers.next_heartbeat_at()))
        self.queries.tick()
        self.journals.tick()
        self.spectators.tick()
        self._go_on_stopping()

    def stop(self) -> None:
        if not self.settings.gateway.finish_s:
            self._leave()
            return
        self._graceful_stop = GracefulStop(self, self.sessions, self.journals)
        self.offers.is_closed = self.journals.excuses_absence = True
        self.tell_matchmaker(self.vitals())
        if games := len(self.journals.by_game):
            log.info("stopping within %g s; games with a player here: %d", self.settings.gateway.finish_s, games)
        self._go_on_stopping()

    def hurry(self) -> None:
        if not self.leaving:
            self._leave()

    def evicted(self) -> None:
        log.warning("evicted by the matchmaker: giving up %d games", len(self.journals.by_game))
        self._give_up_seats("the hall lost touch with this gateway, and the game went on without it")
        self._evictions += 1
        self.rename(f"{self.name.partition('+')[0]}+{self._evictions}")

    def has_games(self) -> bool:
        return bool(self.journals.by_game)

    def is_idle(self) -> bool:
        return super().is_idle() and not (self.timers.deadlines or self.spectators.by_game or self._graceful_stop)

    def vitals(self) -> Vitals:
        nameless = (session for session in self.observers if not session.login)
        others = Counter(self.sessions[session] for session in (*self.logins.uncounted.values(), *nameless))
        games, sessions = len(self.journals.by_game), self._by_protocol - others
        return Vitals(games=games, sessions=sessions, public=self._is_public, stopping=bool(self._graceful_stop))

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
        host: LobbyHost = self
        session = ADAPTERS[protocol](host, wire)
        self.sessions[session] = protocol
        self._by_protocol[protocol] += 1
        if session.has_login:
            session.notes = ConnectionNotes(self.label(next(self._connection_numbers)), protocol, self.now)
        return session

    def _forget(self, session: Session) -> None:
        self._by_protocol[self.sessions.pop(session)] -= 1
        self.observers.discard(session)
        self.timers.forget(session)
        self.offers.withdraw(session)
        if session.login:
            self.logins.release(session.login)

    def _on_referee_list(self, _link: Link, referee_list: bus_pb2.RefereeList) -> None:
        """A link to a referee that is not listed stays up: a restarted matchmaker may not have met it yet."""
        self._addresses = {self.settings.bus.matchmaker, *referee_list.referees.values()}
        for _, address in sorted(referee_list.referees.items()):
            self.dial(address)

    def _on_hosted_kinds(self, _link: Link, catalog: lobby_pb2.HostedKinds) -> None:
        self.catalog, self.encoded_catalog = from_json(catalog.games), catalog.games

    def _go_on_stopping(self) -> None:
        if self._graceful_stop and not self.leaving:
            self._graceful_stop.tick()
            if self._graceful_stop.is_over():
                self._leave()

    def _leave(self) -> None:
        self._give_up_seats(self._farewell())
        for session in list(self.sessions):
            session.dismiss(self._farewell())
        super().stop()

    def _farewell(self) -> str:
        return FAREWELL if self._graceful_stop else _STOPPING

    def _give_up_seats(self, text: str) -> None:
        """No player is made to leave: the eviction settles all of a game's seats at once, so none wins by chance."""
        for journal in self.journals.by_game.values():
            for seat in journal.seats.values():
                if session := seat.vacate():
                    session.dismiss(text)
        self.journals.clear()
