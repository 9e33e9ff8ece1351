"""Keeps players out of games with options that they cannot be told of, and says why."""

from collections.abc import Iterable

from gamehall_bus.node import Node
from gamehall_matchmaker.games.catalog import Rulebook, Terms
from gamehall_matchmaker.pairing.offers import Wish, Wishes
from gamehall_matchmaker.players.presence import Players
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import OfferRefused
from gamehall_proto.names import key_of


class LimitChecks:
    def __init__(self, node: Node, rulebook: Rulebook, players: Players, wishes: Wishes) -> None:
        self._node = node
        self._rulebook = rulebook
        self._players = players
        self._wishes = wishes

    def check_players(self, names: Iterable[str], terms: Terms) -> None:
        """Raises `HallError` if one of those who are logged in cannot play on these terms."""
        for player in filter(None, map(self._players.present.get, map(key_of, names))):
            if objection := self._rulebook.objection(player.name, player.limits, terms):
                raise HallError("bad_options", objection)

    def turns_away(self, wish: Wish, terms: Terms, occasion: str = "") -> bool:
        """If the player cannot play on these terms, drop its offer and have its connection closed with the reason."""
        objection = self._rulebook.objection(wish.sitter.name, wish.limits, terms)
        if objection:
            gateway, ticket = wish.sitter[:2]
            self._wishes.withdraw(gateway, ticket)
            if link := self._node.peers.get(gateway):
                link.send(OfferRefused(ticket=ticket, text=f"{occasion}: {objection}" if occasion else objection))
        return bool(objection)
