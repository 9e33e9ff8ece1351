"""The matchmaker node: it decides who belongs to the hall, and sets pairing and hand-overs in motion."""

import logging
import math
from random import Random
from typing import Final

from gamehall_bus.config.settings import Settings
from gamehall_bus.link import Link
from gamehall_bus.network import Network
from gamehall_bus.node import TICK_S, Node
from gamehall_matchmaker.answers.drain import Drain
from gamehall_matchmaker.answers.lobby import LobbyAnswers
from gamehall_matchmaker.answers.profiles import Profiles
from gamehall_matchmaker.answers.removal import Removal
from gamehall_matchmaker.answers.resumes import Resumes
from gamehall_matchmaker.answers.site import SiteAnswers
from gamehall_matchmaker.answers.status import status_of
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.challenges import Challenges
from gamehall_matchmaker.pairing.demonstrations import Demonstrations
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.pairing.queues import Queues
from gamehall_matchmaker.pairing.tables import Tables
from gamehall_matchmaker.players.accounts import Accounts
from gamehall_matchmaker.players.connection_log import ConnectionLog
from gamehall_matchmaker.players.moderation import Moderation
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import Dispatcher
from gamehall_matchmaker.record.write_queue import Store, WriteQueue
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_matchmaker.tournaments.queries import TournamentQueries
from gamehall_matchmaker.tournaments.scheduler import Hall
from gamehall_proto.bus_pb2 import Admission, Dismissal, Leaving, Reach, Role
from gamehall_proto.status_pb2 import StatusQuery

log = logging.getLogger(__name__)

LAST_RESULTS_S: Final = 0.3
"""How long a stopping matchmaker still takes results, from nodes that were told to stop at the same moment."""
LAST_WRITE_S: Final = 3
"""The least that it waits for the database."""
SAVE_AGAIN_S: Final = 1


class Matchmaker(Node):
    role = Role.MATCHMAKER

    def __init__(
        self,
        name: str,
        network: Network,
        settings: Settings,
        durable_state: DurableState,
        entropy: Random,
        store: Store,
        admin_token: str,
    ) -> None:
        super().__init__(name, network, settings)
        self.durable_state = durable_state
        self.nodes = Nodes()
        self.counters = Counters(self)
        self.write_queue = WriteQueue(self, store)
        self.write_queue.on_loaded.append(lambda memory: durable_state.note_number(memory.last_game))
        self.directory = Directory(self, self.nodes, durable_state, self.counters, self.write_queue, self._expect)
        self.dispatcher = Dispatcher(self, admin_token)
        self.catalog = Catalog(settings, entropy)
        self.players = Presence(self, self.dispatcher, durable_state)
        self.moderation = Moderation(self, self.dispatcher, self.players, durable_state)
        self.connection_log = ConnectionLog(self, self.dispatcher, self.players, self.directory)
        self.offers = Offers(self.catalog, self.directory, rate_challenges=settings.record.rate_challenges)
        self.tables = Tables(self, self.dispatcher, durable_state, self.catalog, self.offers)
        self.queues = Queues(self, self.catalog, self.players, self.offers, self.tables, entropy)
        self.challenges = Challenges(self, self.dispatcher, self.catalog, self.players, self.offers)
        LobbyAnswers(self.dispatcher, self.catalog, self.offers, self.directory)
        self.resumes = Resumes(self, self.dispatcher, self.players, self.directory)
        Demonstrations(settings.house, self.dispatcher, self.catalog, self.offers, self.directory, entropy)
        self.drain = Drain(self.dispatcher, self.directory, self.write_queue, self.queues)
        Accounts(self.dispatcher, self.players, self.write_queue)
        hall = Hall(
            self,
            durable_state,
            self.write_queue,
            self.directory,
            self.players,
            self.offers,
            {},
            self.outage,
            self.is_public,
        )
        self.tournament_manager = TournamentManager(hall, self.catalog, self.queues, entropy)
        TournamentQueries(self.dispatcher, hall, self.tournament_manager)
        Profiles(self.dispatcher, self.players, self.write_queue, self.tournament_manager.store)
        Removal(self.dispatcher, self.players, self.write_queue, self.tournament_manager)
        SiteAnswers(
            self.dispatcher,
            self.catalog,
            self.players,
            self.offers,
            self.directory,
            self.tournament_manager,
            self.write_queue.at_limit,
        )
        self._rebuilt_at = self._stopping_since = math.inf
        self._save_at = 0.0
        self._admits = False, False
        self._was_full = False
        self._absent: dict[str, float] = {}
        """When each gateway that has no link will be evicted."""
        self.handlers |= {
            Reach: self._on_reach,
            Leaving: self._on_leaving,
            StatusQuery: self._on_status_query,
        }

    @property
    def ready(self) -> bool:
        """Until every gateway has reported and the database has answered, a name may seem free and a live game gone."""
        return not (self.directory.rebuilding or self.write_queue.is_starting)

    def outage(self) -> str:
        """Why the hall cannot seat a player just now. Empty if it can."""
        if self.directory.rebuilding:
            return "the matchmaker has just started, and is collecting the nodes' reports"
        if self.write_queue.is_starting:
            return "the matchmaker has just started, and is reading the database"
        if not self.nodes.referees_for(()):
            return "no referee is up"
        vitals = self.counters.vitals
        gateways = [name for name in self.nodes.names(Role.GATEWAY) if not (name in vitals and vitals[name].web)]
        if not any(self.nodes.referees_for((gateway,)) for gateway in gateways):
            return "no gateway has a link to a referee" if gateways else "no gateway is up"
        return ""

    def is_public(self) -> bool:
        """Whether other machines can connect."""
        return self.settings.is_public() or any(vitals.public for vitals in self.counters.vitals.values())

    def start(self) -> None:
        self.counters.start(self.catalog.rules)
        # Members of an earlier matchmaker may take a whole silence period to notice that it is gone.
        bus = self.settings.bus
        self._rebuilt_at = self.now + (bus.silence_s + 2 * bus.beat_s if self.durable_state.gateways() else 0)
        self._absent = dict.fromkeys(self.durable_state.gateways(), self._rebuilt_at)

    def stop(self) -> None:
        self.counters.event_log.write()
        self._stopping_since = min(self._stopping_since, self.now)

    def is_idle(self) -> bool:
        directory, unwritten = self.directory, self.counters.event_log.unwritten
        awaited = (
            self._absent or self.offers.queues or self.tables.filling or self.offers.held or self.challenges.waiting
        )
        is_changing = directory.rebuilding or self._stopping_since < math.inf
        return self.write_queue.is_idle() and not (directory.games or is_changing or unwritten or awaited)

    def tick(self) -> None:
        super().tick()
        self.gather_s = _gather_s(len(self.directory.games))
        self.counters.tick()
        self.directory.tick()
        self.queues.tick()
        self.challenges.retry()
        self.resumes.tick()
        if self.durable_state.trouble and self.now >= self._save_at:
            self._save_at = self.now + SAVE_AGAIN_S
            self.durable_state.save()
        if self.directory.rebuilding and self.now >= self._rebuilt_at:
            self.directory.finish_rebuilding()
        for gateway in [gateway for gateway, at in self._absent.items() if self.now >= max(at, self._rebuilt_at)]:
            log.warning("evicting %s: it is silent", gateway)
            self.counters.evictions += 1
            self._evict(gateway)

    def flush(self) -> None:
        if self.ready:
            self.dispatcher.answer_some()
        self.tournament_manager.flush()
        self.directory.hand_over_stranded()
        if self._was_full:
            self.queues.reconsider()
        self._was_full = self.write_queue.is_full
        self.queues.pair()
        self._announce_admission()
        stopping_s = self.now - self._stopping_since
        self.write_queue.flush(hurry=stopping_s >= 0)
        if stopping_s >= LAST_RESULTS_S:
            self.directory.takes_results = False
            is_overdue = stopping_s >= max(self.settings.bus.drain_s, LAST_WRITE_S)
            self.stopped = is_overdue or self.write_queue.has_done_what_it_can()
        super().flush()

    def link_up(self, link: Link) -> None:
        link.send(self._admission())
        if link.role == Role.GATEWAY and self.durable_state.is_evicted(link.peer):
            self._dismiss(link)
        elif link.role == Role.GATEWAY:
            self.durable_state.admit(link.peer)
            self.players.remove_gateway(link.peer)
            link.send(self.nodes.announcement())
            link.send(self.catalog.announcement())
            link.send(self.moderation.announcement())

    def link_down(self, link: Link) -> None:
        self.nodes.remove(link.peer)
        self.counters.vitals.pop(link.peer, None)
        self.connection_log.lose_gateway(link.peer)
        if link.role == Role.REFEREE:
            self._strand_at(link.peer, f"{link.peer} is gone")
            self._announce_roster()
        elif not self.durable_state.is_evicted(link.peer):
            self.offers.remove_gateway(link.peer)
            self._absent.setdefault(link.peer, link.heard_at + self.settings.bus.silence_s)

    def _on_reach(self, link: Link, reach: Reach) -> None:
        is_new = link.peer not in self.nodes.members
        for peer in self.nodes.set_reach(link, frozenset(reach.peers)):
            self._strand_between(*((link.peer, peer) if link.role == Role.REFEREE else (peer, link.peer)))
        self.queues.reconsider()
        if is_new:
            log.info("%s joined", link.peer)
            self._absent.pop(link.peer, None)
            if link.role == Role.REFEREE:
                self._announce_roster()

    def _on_leaving(self, link: Link, _leaving: Leaving) -> None:
        log.debug("%s is leaving", link.peer)
        link.parting = True
        if link.role == Role.GATEWAY:
            self._evict(link.peer)
        else:
            self.nodes.retire(link.peer)
            self._strand_at(link.peer, f"{link.peer} is leaving")
            link.send(Dismissal())

    def _on_status_query(self, link: Link, query: StatusQuery) -> None:
        link.send(status_of(self, query.request))

    def _expect(self, gateway: str) -> None:
        if gateway not in self.nodes.members:
            self._absent.setdefault(gateway, self.now + self.settings.bus.silence_s)

    def _evict(self, gateway: str) -> None:
        self.durable_state.evict(gateway)
        self._absent.pop(gateway, None)
        self.nodes.remove(gateway)
        self.offers.remove_gateway(gateway)
        self.tournament_manager.lose_gateway(gateway)
        self.players.remove_gateway(gateway)
        self.directory.lose_gateway(gateway)
        self.connection_log.lose_gateway(gateway)
        if link := self.peers.get(gateway):
            self._dismiss(link)

    def _dismiss(self, link: Link) -> None:
        link.muted = True
        link.send(Dismissal())

    def _strand_at(self, referee: str, cause: str) -> None:
        self.directory.strand(cause, lambda live_game: live_game.referee == referee)

    def _strand_between(self, referee: str, gateway: str) -> None:
        cause = f"the link between {gateway} and {referee} broke"
        self.directory.strand(cause, lambda live_game: live_game.referee == referee and gateway in live_game.holders)

    def _admission(self) -> Admission:
        return Admission(guests=self._admits[0], registered=self._admits[1])

    def _announce_admission(self) -> None:
        is_open = not self.outage()
        if (admits := (is_open, is_open and self.write_queue.is_loaded)) != self._admits:
            self._admits = admits
            for link in self.peers.values():
                link.send(self._admission())

    def _announce_roster(self) -> None:
        announcement = self.nodes.announcement()
        for link in self.peers.values():
            if link.role == Role.GATEWAY:
                link.send(announcement)


def _gather_s(games: int) -> float:
    """20 ms at 1,000 games, and from there more slowly up to a tick.

    Moves do not pass through here. The more offers there are at once, the less each costs, and the more players meet
    at one gateway.
    """
    return min(games * 20e-6, 0.018 + games * 2e-6, TICK_S)
