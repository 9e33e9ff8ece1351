"""Starts a game between two named players at once, if the one challenged is available.

A house player takes every other seat that the game needs.
"""

from dataclasses import dataclass
from itertools import islice
from typing import Final

from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_proto.errors import HallError, needs_real_time
from gamehall_proto.names import key_of
from gamehall_proto.queries.pairing import Challenge

PATIENCE_S: Final = 5
"""How long a challenge waits for a referee, or for a house player to open its next connection."""


@dataclass(slots=True)
class _Waiting:
    asker: Asker
    request: Challenge
    give_up_at: float


class Challenges:
    def __init__(self, node: Node, catalog: Catalog, players: Presence, offers: Offers) -> None:
        self._node = node
        self._catalog = catalog
        self._players = players
        self._offers = offers
        self.waiting: list[_Waiting] = []

    def retry(self) -> None:
        waiting, self.waiting = self.waiting, []
        for challenge in waiting:
            self._attempt(challenge)

    def challenge(self, asker: Asker, request: Challenge) -> Json:
        self._attempt(_Waiting(asker, request, self._node.now + PATIENCE_S))
        return LATER

    def _attempt(self, challenge: _Waiting) -> None:
        try:
            if game := self._start(challenge):
                challenge.asker.answer({"game": game})
            else:
                self.waiting.append(challenge)
        except HallError as error:
            challenge.asker.refuse(error)

    def _start(self, challenge: _Waiting) -> int:
        """The game's number, or 0 to try again later."""
        request = challenge.request
        caller = self._offers.open.get((challenge.asker.gateway, request.ticket))
        key = key_of(request.opponent)
        player = self._players.present.get(key)
        if caller is None or self._offers.held.get(caller.key) is caller:
            raise HallError("busy", "another game is starting for you")
        if caller.reserved:
            raise HallError("busy", "you are in a tournament, which gives you your games")
        if key == caller.key:
            raise HallError("bad_request", "you cannot play yourself")
        if player is None:
            raise HallError("not_found", f"nobody called {request.opponent} is here")
        opponent = next(iter(self._offers.available.get(key, ())), None)
        if opponent is None or key in self._offers.house_in_demand:
            if player.house and self._node.now < challenge.give_up_at:
                return 0
            raise HallError("busy", f"{player.name} is not available")
        terms = self._catalog.terms(request.kind or self._usual_game_of(opponent), request.options)
        if terms.kind not in opponent.accepts:
            raise HallError("busy", f"{player.name} plays only {', '.join(opponent.accepts)}")
        rules = self._catalog.rules[terms.kind]
        if rules.max_seats < 2 or (rules.min_seats > 2 and not player.house):
            raise HallError("bad_request", f"{terms.kind} is not a game for two: join its queue instead")
        if rules.tick_ms and request.turns_only:
            raise needs_real_time(terms.kind)
        if objection := self._offers.objection(caller, terms) or self._offers.objection(opponent, terms):
            raise HallError("bad_options", objection)
        others = max(2, rules.min_seats) - 1
        opponents = list(islice(self._offers.available[key], others))
        if len(opponents) < others:
            if self._node.now < challenge.give_up_at:
                return 0
            raise HallError("busy", f"{player.name} is not available for {others} seats")
        game = self._offers.start(terms, [caller, *opponents])
        if not game and self._node.now >= challenge.give_up_at:
            raise HallError("unavailable", self._offers.why_none_starts())
        return game

    def _usual_game_of(self, opponent: OpenOffer) -> str:
        return opponent.accepts[0] if len(opponent.accepts) == 1 else self._node.settings.lobby.default_game
