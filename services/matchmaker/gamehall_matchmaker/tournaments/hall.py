"""The parts of the matchmaker that tournaments use."""

from dataclasses import dataclass, field

from gamehall_bus.node import Node
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant


@dataclass(frozen=True, slots=True)
class Hall:
    node: Node
    durable_state: DurableState
    write_queue: WriteQueue
    directory: Directory
    players: Presence
    offers: Offers
    availability: Availability
    ready: dict[str, OpenOffer] = field(default_factory=dict)
    """Entrants' offers, by the key of the name. They are in no index of `offers`."""

    def is_present(self, entrant: Entrant) -> bool:
        return key_of(entrant.house or entrant.name) in self.players.present

    def has_house(self, name: str, kind: str) -> bool:
        """Whether that house player is logged in and plays that game. It may be busy."""
        player = self.players.present.get(key_of(name))
        return player is not None and kind in self.offers.house_kinds.get(player.name, ())

    def offers_for(self, entrants: list[Entrant], terms: Terms) -> list[OpenOffer | None]:
        """A different one for each, though one house player may play for several."""
        chosen: list[OpenOffer | None] = []
        for entrant in entrants:
            chosen.append(next((offer for offer in self.offers_of(entrant, terms) if offer not in chosen), None))
        return chosen

    def offers_of(self, entrant: Entrant, terms: Terms) -> list[OpenOffer]:
        if entrant.house:
            candidates = [offer for offer in self.offers.available.get(key_of(entrant.house), ()) if offer.house]
        else:
            candidates = [offer] if (offer := self.ready.get(key_of(entrant.name))) and offer in self.offers else []
        return [
            offer for offer in candidates if terms.kind in offer.accepts and not self.offers.objection(offer, terms)
        ]
