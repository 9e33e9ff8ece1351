"""Keeps players out of games with options that they cannot be told of, and says why."""

from collections.abc import Iterable

from gamehall_bus.node import Node
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.players.presence import Presence
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import OfferRefused
from gamehall_proto.names import key_of


class LimitChecks:
    def __init__(self, node: Node, catalog: Catalog, players: Presence, offers: Offers) -> None:
        self._node = node
        self._catalog = catalog
        self._players = players
        self._offers = offers

    def check_players(self, names: Iterable[str], terms: Terms) -> None:
        """Raises `HallError` if one of those who are logged in cannot play on these terms."""
        for player in filter(None, map(self._players.present.get, map(key_of, names))):
            if objection := self._catalog.objection(player.name, player.limits, terms):
                raise HallError("bad_options", objection)

    def turns_away(self, offer: OpenOffer, terms: Terms, occasion: str = "") -> bool:
        """If the player cannot play on these terms, drop its offer and have its connection closed with the reason."""
        objection = self._catalog.objection(offer.occupant.name, offer.limits, terms)
        if objection:
            gateway, ticket = offer.occupant[:2]
            self._offers.withdraw(gateway, ticket)
            if link := self._node.peers.get(gateway):
                link.send(OfferRefused(ticket=ticket, text=f"{occasion}: {objection}" if occasion else objection))
        return bool(objection)
