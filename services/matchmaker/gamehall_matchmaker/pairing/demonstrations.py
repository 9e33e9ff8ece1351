"""Games among house players, slow enough to watch, which anyone may ask for."""

from collections import defaultdict
from itertools import chain, zip_longest
from random import Random
from typing import Final

from gamehall_bus.config.settings import HouseSettings
from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_proto.errors import HallError
from gamehall_proto.names import random_player
from gamehall_proto.queries.pairing import StartDemonstration

PACE_MS: Final = 1200
SEATS: Final = 3
"""In a game that leaves a choice."""


class Demonstrations:
    def __init__(
        self,
        settings: HouseSettings,
        catalog: Catalog,
        offers: Offers,
        directory: Directory,
        entropy: Random,
    ) -> None:
        self._max_per_kind = settings.max_demonstrations
        self._catalog = catalog
        self._offers = offers
        self._directory = directory
        self._entropy = entropy
        self._started: dict[str, list[int]] = {}

    def demonstrate(self, _asker: Asker, request: StartDemonstration) -> Json:
        """When no more can start, the asker is given the newest to watch."""
        kind = request.kind
        terms, rules = self._catalog.terms(kind), self._catalog.rules[kind]
        if not self._max_per_kind:
            raise HallError("forbidden", "this hall has switched demonstrations off")
        running = self._started[kind] = [game for game in self._started.get(kind, ()) if game in self._directory.games]
        players = self._house_players(terms)[: max(rules.min_seats, min(rules.max_seats, SEATS))]
        has_players = len(players) >= max(rules.min_seats, min(rules.max_seats, 2))
        may_start = has_players and len(running) < self._max_per_kind
        if may_start and (game := self._offers.start(terms, players, pace_ms=PACE_MS)):
            running.append(game)
        if running:
            return {"game": running[-1]}
        raise HallError(
            "busy", self._offers.why_none_starts() if has_players else f"no house players are free for {kind}"
        )

    def _house_players(self, terms: Terms) -> list[OpenOffer]:
        """The free house players, one of each name before a second of any, and the random player last."""
        by_name: defaultdict[str, list[OpenOffer]] = defaultdict(list)
        for offer in self._offers.free_house(terms):
            by_name[offer.occupant.name].append(offer)
        names = sorted(by_name, key=lambda name: (name == random_player(terms.kind), self._entropy.random()))
        return list(filter(None, chain.from_iterable(zip_longest(*map(by_name.__getitem__, names)))))
