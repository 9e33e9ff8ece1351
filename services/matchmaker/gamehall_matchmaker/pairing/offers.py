"""The open offers, indexed by what they wait for. Starting a game uses its players' offers up."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import Occupant
from gamehall_matchmaker.record import rated
from gamehall_proto.journal_pb2 import Opening

Key = TypeVar("Key", bound=Hashable)


@dataclass(eq=False, slots=True)
class OpenOffer:
    """An offer, as the matchmaker keeps it."""

    occupant: Occupant
    terms: Terms | None
    """The queue that it is for."""
    since: float
    key: str = ""
    """The key of a logged-in player's name."""
    accepts: tuple[str, ...] = ()
    """The games to which the player can be challenged."""
    house: bool = False
    automatic: bool = False
    table: int = 0
    slot: int = 0
    label: str = ""
    partner: str = ""
    """The key of the last opponent, for a rematch."""
    reserved: bool = False
    """A tournament keeps the player for itself."""
    limits: str = ""
    """The player's `OptionLimits` in JSON, if it has any."""
    last_game: int = 0
    last_seat: int = 0


class OfferIndex(dict[Key, dict[OpenOffer, None]], Generic[Key]):
    """Offers by some key, oldest first. A key is dropped with its last offer."""

    def put(self, key: Key, offer: OpenOffer) -> None:
        self.setdefault(key, {})[offer] = None

    def take(self, key: Key, offer: OpenOffer) -> None:
        if (offers := self.get(key)) is not None:
            offers.pop(offer, None)
            if not offers:
                del self[key]


class Offers:
    def __init__(self, catalog: Catalog, directory: Directory, *, rate_challenges: bool) -> None:
        self._rate_challenges = rate_challenges
        self._catalog = catalog
        self._directory = directory
        self.open: dict[tuple[str, int], OpenOffer] = {}
        """By gateway and ticket."""
        self.queues: OfferIndex[Terms] = OfferIndex()
        self.available: OfferIndex[str] = OfferIndex()
        """Those who can be challenged, by the key of the name."""
        self.house: OfferIndex[str] = OfferIndex()
        """House players, by game."""
        self.house_kinds: defaultdict[str, set[str]] = defaultdict(set)
        """The games that each house player has offered, by its name. It may be busy now, or gone."""
        self.held: dict[str, OpenOffer] = {}
        """Those who are kept for a rematch, by the key of the name."""
        self.held_for: OfferIndex[str] = OfferIndex()
        """The same, by the key of the partner."""
        self.house_in_demand: set[str] = set()
        """The keys of the house players that a tournament is waiting for. They start no other game meanwhile."""

    def __len__(self) -> int:
        return len(self.open)

    def __contains__(self, offer: OpenOffer) -> bool:
        return self.open.get(offer.occupant[:2]) is offer

    def add(self, offer: OpenOffer) -> None:
        """Note an offer, which is in no index yet."""
        place = offer.occupant[:2]
        if place in self.open:
            self.withdraw(*place)
        self.open[place] = offer

    def index(self, offer: OpenOffer) -> None:
        """Make it count in queues and for challenges."""
        if offer.terms:
            self.queues.put(offer.terms, offer)
        if offer.accepts:
            self.available.put(offer.key, offer)
        if offer.house:
            self.house_kinds[offer.occupant.name].update(offer.accepts)
            for kind in offer.accepts:
                self.house.put(kind, offer)

    def hold(self, offer: OpenOffer) -> None:
        self.held[offer.key] = offer
        self.held_for.put(offer.partner, offer)

    def unindex(self, offer: OpenOffer) -> None:
        if offer.terms:
            self.queues.take(offer.terms, offer)
        if offer.key:
            self.available.take(offer.key, offer)
            if self.held.get(offer.key) is offer:
                del self.held[offer.key]
            self.held_for.take(offer.partner, offer)
            for kind in offer.accepts if offer.house else ():
                self.house.take(kind, offer)

    def withdraw(self, gateway: str, ticket: int) -> None:
        if offer := self.open.pop((gateway, ticket), None):
            self.unindex(offer)

    def remove_gateway(self, gateway: str) -> None:
        for at, ticket in [key for key in self.open if key[0] == gateway]:
            self.withdraw(at, ticket)

    def can_meet(self, offers: Iterable[OpenOffer]) -> bool:
        return self._directory.can_host([offer.occupant for offer in offers])

    def objection(self, offer: OpenOffer, terms: Terms) -> str:
        """Why the player cannot play on these terms. Empty if it can."""
        return self._catalog.objection(offer.occupant.name, offer.limits, terms)

    def free_house(self, terms: Terms) -> Iterator[OpenOffer]:
        """The house players who are in no queue and can play on these terms."""
        for offer in self.house.get(terms.kind, ()):
            if offer.terms is None and not self.objection(offer, terms):
                yield offer

    def why_none_starts(self) -> str:
        return self._directory.why_closed() or "no referee can take the game just now"

    def start(
        self,
        terms: Terms,
        offers: Sequence[OpenOffer],
        fixture: Opening | None = None,
        options: str = "",
        pace_ms: int = 0,
        origin: rated.Origin = "challenge",
    ) -> int:
        """Start a game with these players in this order of seats. Returns its number, or 0 if it cannot start now.

        `fixture` has the fields of its opening that a tournament decides.
        """
        house = [] if fixture else [offer.key for offer in offers if offer.house]
        if not self.house_in_demand.isdisjoint(house):
            return 0
        opening, occupants = self._catalog.opening(terms), [offer.occupant for offer in offers]
        if options:
            opening.options = options
        if house:
            self._catalog.time_for_house(opening)
        if pace_ms:
            opening.pace_ms = pace_ms
        if fixture:
            opening.MergeFrom(fixture)
        is_usual = terms == self._catalog.usual[terms.kind]
        rated.mark(opening, occupants, origin, is_usual=is_usual, rate_challenges=self._rate_challenges)
        game = self._directory.open(opening, occupants)
        if game:
            for offer in offers:
                self.withdraw(*offer.occupant[:2])
        return game
