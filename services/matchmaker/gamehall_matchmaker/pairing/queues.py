"""Turns offers into games: queues, first come first served; rematches; and house players for those left waiting."""

from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.games.catalog import Rulebook, Terms
from gamehall_matchmaker.games.live_game import Sitter
from gamehall_matchmaker.pairing.limit_checks import LimitChecks
from gamehall_matchmaker.pairing.offers import Wish, Wishes
from gamehall_matchmaker.pairing.tables import Tables
from gamehall_matchmaker.players.presence import Players
from gamehall_matchmaker.record.rated import Origin
from gamehall_proto.bus_pb2 import Offer, Withdrawal
from gamehall_proto.lobby_pb2 import Waiting
from gamehall_proto.names import key_of
from gamehall_proto.tokens import new_seat_key

REMATCH_WAIT_S: Final = 5
"""How long a player is kept for a partner who is logged in but has not offered."""


class Pairing:
    def __init__(
        self, node: Node, rulebook: Rulebook, players: Players, wishes: Wishes, tables: Tables, entropy: Random
    ) -> None:
        self._entropy = entropy
        self._tables = tables
        self._node = node
        self._rulebook = rulebook
        self._players = players
        self._wishes = wishes
        self.limit_checks = LimitChecks(node, rulebook, players, wishes)
        self._grown: dict[Terms, None] = {}
        self._newcomers: list[Wish] = []
        self.claim: Callable[[Wish], bool] = lambda wish: False
        """Whether a tournament keeps this player for itself."""
        players.on_departure = self._release_partner_of
        node.handlers |= {Offer: self._on_offer, Withdrawal: self._on_withdrawal}

    def pair(self) -> None:
        """Pair the queues that have grown, and tell the newcomers who are left over."""
        for terms in self._grown:
            (self._tables.seat if terms.kind in self._tables.kinds else self._pair)(terms)
        self._grown.clear()
        for wish in self._newcomers:
            if wish in self._wishes and (link := self._node.peers.get(wish.sitter.gateway)):
                link.send(Waiting(ticket=wish.sitter.ticket))
        self._newcomers.clear()

    def reconsider(self) -> None:
        """Look at every queue again, since referees have come or gone."""
        self._grown |= dict.fromkeys(self._wishes.queues)

    def tick(self) -> None:
        now = self._node.now
        self._tables.tick()
        for wish in [wish for wish in self._wishes.held.values() if now - wish.since > REMATCH_WAIT_S]:
            self.enqueue(wish)
        if patience_s := self._node.settings.lobby.house_after_s:
            kinds = self._wishes.house.keys() - self._tables.kinds
            for terms in [terms for terms in self._wishes.queues if terms.kind in kinds]:
                self._fill_with_house(terms, now - patience_s)

    def admit(self, wish: Wish) -> None:
        """Find the place of a logged-in player's offer."""
        if not (self.claim(wish) or (wish.terms and self.limit_checks.turns_away(wish, wish.terms))):
            self._place(wish)

    def enqueue(self, wish: Wish) -> None:
        if wish.key:
            self._wishes.unshelve(wish)
        self._wishes.shelve(wish)
        if wish.terms:
            self._grown[wish.terms] = None
            if wish.key and wish.terms.kind not in self._tables.kinds:
                self._newcomers.append(wish)

    def _on_offer(self, link: Link, offer: Offer) -> None:
        kind, name, login = offer.kind, offer.name, offer.login
        terms = self._rulebook.usual.get(kind)
        if not login or offer.queue_only:
            sitter = Sitter(link.peer, offer.ticket, name, offer.packed)
            if login and (player := self._players.with_login(name, login)):
                sitter = sitter._replace(login=login, registered=player.registered)
            wish = Wish(sitter, terms, self._node.now)
            if offer.table:
                wish.table, wish.slot = offer.table, offer.slot
            self._wishes.add(wish)
            self.enqueue(wish)
        elif player := self._players.with_login(name, login):
            terms = Terms(kind, offer.options) if terms and offer.options else terms
            key = new_seat_key(self._entropy, player.token_mark) if offer.resumable else ""
            standing = player.registered, player.house
            sitter = Sitter(link.peer, offer.ticket, name, offer.packed, offer.resumable, login, *standing, key)
            wish = Wish(sitter, terms, self._node.now, key_of(name), tuple(offer.accepts), player.house)
            wish.table, wish.slot = offer.table, offer.slot
            wish.automatic, wish.partner, wish.label = offer.automatic, key_of(offer.partner), offer.label
            wish.last_game, wish.last_seat = offer.last_game, offer.last_seat
            wish.limits = player.limits = offer.limits
            player.ticket = offer.ticket
            self._wishes.add(wish)
            self.admit(wish)

    def _on_withdrawal(self, link: Link, withdrawal: Withdrawal) -> None:
        self._wishes.withdraw(link.peer, withdrawal.ticket)

    def _place(self, wish: Wish) -> None:
        partner = self._wishes.held.get(wish.partner)
        is_mutual = partner and partner.partner == wish.key and partner.terms == wish.terms
        if partner and is_mutual and wish.terms and self._start(wish.terms, [partner, wish], "rematch"):
            return
        self._release_partner_of(wish.key)
        if wish.partner in self._players.present and not partner and wish.partner not in self._wishes.available:
            self._wishes.hold(wish)
        else:
            self.enqueue(wish)

    def _release_partner_of(self, key: str) -> None:
        for wish in list(self._wishes.held_for.get(key, ())):
            self.enqueue(wish)

    def _pair(self, terms: Terms) -> None:
        """A player whom no referee can serve together with those ahead is passed over, and holds nobody up."""
        queue, seats = self._wishes.queues.get(terms, {}), self._rulebook.rules[terms.kind].min_seats
        if len(queue) < seats:
            return
        if self._wishes.can_meet(queue):
            waiting = list(queue)[: len(queue) // seats * seats]
            # Of those who all get a game now, neighbours meet: a game with one holder costs less.
            if len(waiting) > seats:
                waiting.sort(key=lambda wish: wish.sitter.gateway)
            for first in range(0, len(waiting), seats):
                self._start(terms, waiting[first : first + seats])
            return
        tables: list[list[Wish]] = []
        for wish in list(queue):
            table = next((table for table in tables if self._wishes.can_meet([*table, wish])), None)
            if table is None:
                if not self._wishes.can_meet([wish]):
                    continue
                tables.append(table := [])
            table.append(wish)
            if len(table) == seats:
                tables.remove(table)
                self._start(terms, table)

    def _fill_with_house(self, terms: Terms, since: float) -> None:
        seats = self._rulebook.rules[terms.kind].min_seats
        table = list(islice(self._wishes.queues.get(terms, ()), seats))
        if table and table[0].since <= since:
            house = list(islice(self._wishes.free_house(terms), seats - len(table)))
            table = house + table if self._node.settings.lobby.house_first else table + house
            if len(table) == seats:
                self._start(terms, table)

    def _start(self, terms: Terms, table: list[Wish], origin: Origin = "queue") -> int:
        last_game = table[0].last_game
        meet_again = last_game and all(wish.last_game == last_game for wish in table)
        if meet_again and self._rulebook.rules[terms.kind].rematch_swaps_seats:
            table.sort(key=lambda wish: (wish.last_seat == 0, wish.last_seat))
        elif meet_again or (table[0].automatic and all(wish.automatic for wish in table)):
            table.sort(key=lambda wish: wish.sitter.login)
        return self._wishes.start(terms, table, origin=origin)
