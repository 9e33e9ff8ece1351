"""Turns offers into games: queues, first come first served; rematches; and house players for those left waiting."""

from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.games.live_game import Occupant
from gamehall_matchmaker.pairing.limit_checks import LimitChecks
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.pairing.tables import Tables
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.record.rated import Origin
from gamehall_proto.bus_pb2 import Offer, Withdrawal
from gamehall_proto.lobby_pb2 import Waiting
from gamehall_proto.names import key_of
from gamehall_proto.tokens import new_seat_key

REMATCH_WAIT_S: Final = 5
"""How long a player is kept for a partner who is logged in but has not offered."""


class Queues:
    def __init__(
        self,
        node: Node,
        catalog: Catalog,
        players: Presence,
        offers: Offers,
        tables: Tables,
        limit_checks: LimitChecks,
        entropy: Random,
        *,
        divert: Callable[[OpenOffer], bool],
    ) -> None:
        """`divert` is shown each logged-in player's offer first, and returns whether a tournament has taken it."""
        self._entropy = entropy
        self._tables = tables
        self._node = node
        self._catalog = catalog
        self._players = players
        self._offers = offers
        self._limit_checks = limit_checks
        self._divert = divert
        self._grown: dict[Terms, None] = {}
        self._newcomers: list[OpenOffer] = []

    def pair(self) -> None:
        """Pair the queues that have grown, and tell the newcomers who are left over."""
        for terms in self._grown:
            (self._tables.seat if terms.kind in self._tables.kinds else self._pair)(terms)
        self._grown.clear()
        for offer in self._newcomers:
            if offer in self._offers and (link := self._node.peers.get(offer.occupant.gateway)):
                link.send(Waiting(ticket=offer.occupant.ticket))
        self._newcomers.clear()

    def reconsider(self) -> None:
        """Look at every queue again, since games that could not start before may now."""
        self._grown |= dict.fromkeys(self._offers.queues)

    def tick(self) -> None:
        now = self._node.now
        self._tables.tick()
        for offer in [offer for offer in self._offers.held.values() if now - offer.since > REMATCH_WAIT_S]:
            self.enqueue(offer)
        if patience_s := self._node.settings.lobby.house_after_s:
            kinds = self._offers.house.keys() - self._tables.kinds
            for terms in [terms for terms in self._offers.queues if terms.kind in kinds]:
                self._fill_with_house(terms, now - patience_s)

    def admit(self, offer: OpenOffer) -> None:
        """Find the place of a logged-in player's offer."""
        if not (self._divert(offer) or (offer.terms and self._limit_checks.turns_away(offer, offer.terms))):
            self._place(offer)

    def enqueue(self, offer: OpenOffer) -> None:
        if offer.key:
            self._offers.unindex(offer)
        self._offers.index(offer)
        if offer.terms:
            self._grown[offer.terms] = None
            if offer.key and offer.terms.kind not in self._tables.kinds:
                self._newcomers.append(offer)

    def on_offer(self, link: Link, message: Offer) -> None:
        kind, name, login = message.kind, message.name, message.login
        terms = self._catalog.usual.get(kind)
        if not login or message.queue_only:
            occupant = Occupant(link.peer, message.ticket, name, message.packed)
            if login and (player := self._players.with_login(name, login)):
                occupant = occupant._replace(login=login, registered=player.registered)
            offer = OpenOffer(occupant, terms, self._node.now)
            if message.table:
                offer.table, offer.slot = message.table, message.slot
            self._offers.add(offer)
            self.enqueue(offer)
        elif player := self._players.with_login(name, login):
            terms = Terms(kind, message.options) if terms and message.options else terms
            key = new_seat_key(self._entropy, player.token_mark) if message.resumable else ""
            standing = player.registered, player.house
            occupant = Occupant(
                link.peer,
                message.ticket,
                name,
                message.packed,
                message.resumable,
                login,
                *standing,
                key,
                message.omitted,
            )
            offer = OpenOffer(occupant, terms, self._node.now, key_of(name), tuple(message.accepts), player.house)
            offer.table, offer.slot = message.table, message.slot
            offer.automatic, offer.partner, offer.label = message.automatic, key_of(message.partner), message.label
            offer.last_game, offer.last_seat = message.last_game, message.last_seat
            offer.limits = player.limits = message.limits
            player.ticket = message.ticket
            self._offers.add(offer)
            self.admit(offer)

    def on_withdrawal(self, link: Link, withdrawal: Withdrawal) -> None:
        self._offers.withdraw(link.peer, withdrawal.ticket)

    def _place(self, offer: OpenOffer) -> None:
        partner = self._offers.held.get(offer.partner)
        is_mutual = partner and partner.partner == offer.key and partner.terms == offer.terms
        if partner and is_mutual and offer.terms and self._start(offer.terms, [partner, offer], "rematch"):
            return
        self.release_partner_of(offer.key)
        if offer.partner in self._players.present and not partner and offer.partner not in self._offers.available:
            self._offers.hold(offer)
        else:
            self.enqueue(offer)

    def release_partner_of(self, key: str) -> None:
        for offer in list(self._offers.held_for.get(key, ())):
            self.enqueue(offer)

    def _pair(self, terms: Terms) -> None:
        """A player whom no referee can serve together with those ahead is passed over, and holds nobody up."""
        queue, seats = self._offers.queues.get(terms, {}), self._catalog.rules[terms.kind].min_seats
        if len(queue) < seats:
            return
        if self._offers.can_meet(queue):
            waiting = list(queue)[: len(queue) // seats * seats]
            # Of those who all get a game now, those at one gateway meet: a game with one holder costs less.
            if len(waiting) > seats:
                waiting.sort(key=lambda offer: offer.occupant.gateway)
            for first in range(0, len(waiting), seats):
                self._start(terms, waiting[first : first + seats])
            return
        groups: list[list[OpenOffer]] = []
        for offer in list(queue):
            group = next((group for group in groups if self._offers.can_meet([*group, offer])), None)
            if group is None:
                if not self._offers.can_meet([offer]):
                    continue
                groups.append(group := [])
            group.append(offer)
            if len(group) == seats:
                groups.remove(group)
                self._start(terms, group)

    def _fill_with_house(self, terms: Terms, since: float) -> None:
        seats = self._catalog.rules[terms.kind].min_seats
        group = list(islice(self._offers.queues.get(terms, ()), seats))
        if group and group[0].since <= since:
            house = list(islice(self._offers.free_house(terms), seats - len(group)))
            group = house + group if self._node.settings.lobby.house_first else group + house
            if len(group) == seats:
                self._start(terms, group)

    def _start(self, terms: Terms, group: list[OpenOffer], origin: Origin = "queue") -> int:
        last_game = group[0].last_game
        meet_again = last_game and all(offer.last_game == last_game for offer in group)
        if meet_again and self._catalog.swaps_seats(terms.kind):
            group.sort(key=lambda offer: (offer.last_seat == 0, offer.last_seat))
        elif meet_again or (group[0].automatic and all(offer.automatic for offer in group)):
            group.sort(key=lambda offer: offer.occupant.login)
        return self._offers.start(terms, group, origin=origin)
