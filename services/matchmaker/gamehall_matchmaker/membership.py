"""Who belongs to the hall: what happens when a gateway or a referee joins, leaves or falls silent."""

import logging
from dataclasses import dataclass, field

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.pairing.queues import Queues
from gamehall_matchmaker.players.connection_log import ConnectionLog
from gamehall_matchmaker.players.moderation import Moderation
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.bus_pb2 import Admission, Dismissal, Leaving, Reach, Role
from gamehall_proto.lobby_pb2 import Logout

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Membership:
    node: Node
    durable_state: DurableState
    nodes: Nodes
    write_queue: WriteQueue
    players: Presence
    moderation: Moderation
    connection_log: ConnectionLog
    catalog: Catalog
    counters: Counters
    directory: Directory
    availability: Availability
    offers: Offers
    queues: Queues
    runners: Runners
    tournament_manager: TournamentManager
    _admits: tuple[bool, bool] = field(default=(False, False), init=False)
    """Guests, and registered names."""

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
            self._announce_referees()
        elif not self.durable_state.is_evicted(link.peer):
            self.offers.remove_gateway(link.peer)
            self.runners.lose_gateway(link.peer)
            self.nodes.expect(link.peer, link.heard_at + self.node.settings.bus.silence_s)

    def on_reach(self, link: Link, reach: Reach) -> None:
        is_new = link.peer not in self.nodes.members
        for peer in self.nodes.set_reach(link, frozenset(reach.peers)):
            self.directory.lose_link(*((link.peer, peer) if link.role == Role.REFEREE else (peer, link.peer)))
        self.queues.reconsider()
        if is_new:
            log.info("%s joined", link.peer)
            self.nodes.absent.pop(link.peer, None)
            if link.role == Role.REFEREE:
                self._announce_referees()

    def on_leaving(self, link: Link, _leaving: Leaving) -> None:
        log.debug("%s is leaving", link.peer)
        link.parting = True
        if link.role == Role.GATEWAY:
            self._evict(link.peer)
        else:
            self.nodes.retire(link.peer)
            self._strand_at(link.peer, f"{link.peer} is leaving")
            link.send(Dismissal())

    def on_logout(self, link: Link, logout: Logout) -> None:
        if (vitals := self.counters.vitals.get(link.peer)) and vitals.stopping:
            self.tournament_manager.lose_player(logout.name)
        self.players.on_logout(link, logout)

    def evict_absent(self) -> None:
        for gateway in [gateway for gateway, at in self.nodes.absent.items() if self.node.now >= at]:
            log.warning("evicting %s: it is silent", gateway)
            self.counters.evictions += 1
            self._evict(gateway)

    def announce_admission(self) -> None:
        """Tell every node whom the hall admits, if that has changed."""
        is_open = not self.availability.outage()
        if (admits := (is_open, is_open and self.write_queue.is_loaded)) != self._admits:
            self._admits = admits
            for link in self.node.peers.values():
                link.send(self._admission())

    def _admission(self) -> Admission:
        return Admission(guests=self._admits[0], registered=self._admits[1])

    def _evict(self, gateway: str) -> None:
        self.durable_state.evict(gateway)
        self.nodes.absent.pop(gateway, None)
        self.nodes.remove(gateway)
        self.offers.remove_gateway(gateway)
        self.runners.lose_gateway(gateway)
        self.tournament_manager.lose_gateway(gateway)
        self.players.remove_gateway(gateway)
        self.directory.lose_gateway(gateway)
        self.connection_log.lose_gateway(gateway)
        if link := self.node.peers.get(gateway):
            self._dismiss(link)

    def _dismiss(self, link: Link) -> None:
        link.muted = True
        link.send(Dismissal())

    def _strand_at(self, referee: str, cause: str) -> None:
        self.directory.strand(cause, lambda live_game: live_game.referee == referee)

    def _announce_referees(self) -> None:
        announcement = self.nodes.announcement()
        for link in self.node.peers.values():
            if link.role == Role.GATEWAY:
                link.send(announcement)
