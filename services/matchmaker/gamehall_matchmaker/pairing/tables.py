"""Tables that fill: how the queue works for a game that takes more players than it needs.

Each player has a slot, which it can keep from game to game. A table starts when it is full, a while after its
second player sat down, or when the organiser or its first player says so.
"""

import math
from dataclasses import dataclass, field
from itertools import islice
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.node import Node
from gamehall_games.game import START_AFTER_S, Json
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.record.rated import Origin
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Waiting
from gamehall_proto.names import random_player
from gamehall_proto.queries.pairing import ListTables, StartOwnTable, StartTable

RETURN_S: Final = 1
"""After a game, how long a table's slots are kept for the players who had them."""
FILL_S: Final = 5
"""How long a table waits for the house players that are to fill it."""


@dataclass(eq=False, slots=True)
class _Table:
    number: int
    terms: Terms
    opens_at: float
    players: dict[int, OpenOffer] = field(default_factory=dict)
    """By slot, in the order of arrival."""
    starts_at: float = math.inf
    wanted: int = 0
    """It has been told to start, with house players up to this many seats."""
    started_by_player: bool = False

    def origin(self) -> Origin:
        if self.started_by_player:
            return "early_start"
        return "rematch" if all(offer.table == self.number for offer in self.players.values()) else "queue"


class Tables:
    def __init__(self, node: Node, durable_state: DurableState, catalog: Catalog, offers: Offers) -> None:
        self._node = node
        self._durable_state = durable_state
        self._catalog = catalog
        self._offers = offers
        self.kinds = {kind for kind, rules in catalog.rules.items() if rules.min_seats < rules.max_seats}
        self.filling: dict[int, _Table] = {}
        self._deferred: dict[Terms, None] = {}
        """The queues in which a newcomer waits for a table's kept slots to be released."""

    def seat(self, terms: Terms) -> None:
        """Give a slot to each in this queue who has none."""
        tables = [
            table for table in list(self.filling.values()) if table.terms == terms and self._free_vacated_slots(table)
        ]
        seated = {offer for table in tables for offer in table.players.values()}
        for offer in [offer for offer in self._offers.queues.get(terms, ()) if offer not in seated]:
            table = self._table_for(offer, tables) or self._open_table(offer, terms, tables)
            if not offer.table and self._node.now < table.opens_at:
                self._deferred[terms] = None
                continue
            slot = offer.slot if offer.table else self._free_slots(table)[0]
            table.players[slot] = offer
            if link := self._node.peers.get(offer.occupant.gateway):
                link.send(Waiting(ticket=offer.occupant.ticket, table=table.number, slot=slot))
            if self._start_if_due(table):
                tables.remove(table)

    def tick(self) -> None:
        deferred, self._deferred = self._deferred, {}
        for terms in deferred:
            self.seat(terms)
        for table in list(self.filling.values()):
            if self._free_vacated_slots(table):
                self._start_if_due(table)

    def _table_for(self, offer: OpenOffer, tables: list[_Table]) -> _Table | None:
        """A player who has a slot always gets that slot, at its old table if it can."""
        if not offer.table:
            return next((table for table in tables if self._free_slots(table)), None)
        if offer.table not in self.filling:
            return None
        fitting = [table for table in tables if offer.slot not in table.players]
        return min(fitting, key=lambda table: table.number != offer.table, default=None)

    def _open_table(self, offer: OpenOffer, terms: Terms, tables: list[_Table]) -> _Table:
        number = offer.table if offer.table and offer.table not in self.filling else self._durable_state.next_number()
        table = self.filling[number] = _Table(number, terms, self._node.now + RETURN_S * (number == offer.table))
        tables.append(table)
        return table

    def _free_slots(self, table: _Table) -> list[int]:
        return [slot for slot in range(self._catalog.rules[table.terms.kind].max_seats) if slot not in table.players]

    def _free_vacated_slots(self, table: _Table) -> bool:
        """Free the slots of those who have gone. False if that is the end of the table."""
        queue = self._offers.queues.get(table.terms, {})
        table.players = {slot: offer for slot, offer in table.players.items() if offer in queue}
        if not table.players:
            del self.filling[table.number]
        return bool(table.players)

    def _start_if_due(self, table: _Table) -> int:
        """Start the table if its time has come. Returns the game's number, or 0."""
        rules, now, seated = self._catalog.rules[table.terms.kind], self._node.now, len(table.players)
        enough = max(2, rules.min_seats)
        if not table.wanted:
            patience_s = self._node.settings.lobby.house_after_s
            if seated < enough:
                table.starts_at = math.inf
            elif table.starts_at == math.inf:
                wait_s = from_json(table.terms.options).get("start_after", START_AFTER_S)
                table.starts_at = max(now + wait_s, table.opens_at)
            if seated < enough and patience_s and now - next(iter(table.players.values())).since >= patience_s:
                seats = min(max(enough, self._node.settings.lobby.house_seats), rules.max_seats)
                return self._start(table, seats, seats)
        if seated == rules.max_seats or now >= table.starts_at:
            return self._start(table, table.wanted, rules.min_seats)
        return table.wanted and self._start(table, table.wanted, table.wanted)

    def _start(self, table: _Table, wanted: int, needed: int) -> int:
        kind, players = table.terms.kind, dict(table.players)
        # The random player comes last.
        house = sorted(
            self._offers.free_house(table.terms), key=lambda offer: offer.occupant.name == random_player(kind)
        )
        players |= zip(self._free_slots(table), islice(house, max(0, wanted - len(players))), strict=False)
        if len(players) < needed:
            return 0
        slots, options = sorted(players), from_json(table.terms.options)
        encoded = to_json(options | {"slots": slots}).decode() if "slots" in options else ""
        seated = [players[slot] for slot in slots]
        if game := self._offers.start(table.terms, seated, options=encoded, origin=table.origin()):
            del self.filling[table.number]
        return game

    def show(self, _asker: Asker, request: ListTables) -> Json:
        return Paging(request.page).answer("tables", self.filling.values(), self._describe)

    def _describe(self, table: _Table) -> Json:
        usual = from_json(self._catalog.usual[table.terms.kind].options)
        return {
            "table": table.number,
            "kind": table.terms.kind,
            "options": {key: value for key, value in from_json(table.terms.options).items() if value != usual.get(key)},
            "players": [{"slot": slot, "name": offer.occupant.name} for slot, offer in table.players.items()],
            "starts_in_s": None if math.isinf(table.starts_at) else max(0, round(table.starts_at - self._node.now, 1)),
        }

    def start_for_organiser(self, _asker: Asker, request: StartTable) -> Json:
        if request.table not in self.filling or not self._free_vacated_slots(self.filling[request.table]):
            raise HallError("not_found", f"no table {request.table} is filling")
        return self._order_start(self.filling[request.table], request.house)

    def start_for_player(self, asker: Asker, request: StartOwnTable) -> Json:
        offer = self._offers.open.get((asker.gateway, request.ticket))
        if offer and offer.terms and offer.terms.kind in self.kinds:
            self.seat(offer.terms)
        table = next((table for table in self.filling.values() if offer in table.players.values()), None)
        if table is None:
            raise HallError("conflict", "you are not at a table that is filling")
        if next(iter(table.players.values())) is not offer:
            raise HallError("forbidden", "only a table's first player can start it")
        return self._order_start(table, request.house, by_player=True)

    def _order_start(self, table: _Table, house: int, *, by_player: bool = False) -> Json:
        """Start it with up to `house` house players."""
        rules = self._catalog.rules[table.terms.kind]
        wanted = min(len(table.players) + house, rules.max_seats)
        if wanted < rules.min_seats:
            raise HallError("conflict", f"{table.terms.kind} needs {rules.min_seats} players")
        table.wanted, table.starts_at = wanted, self._node.now + FILL_S
        table.started_by_player = by_player
        return {"table": table.number, "game": self._start_if_due(table) or None}
