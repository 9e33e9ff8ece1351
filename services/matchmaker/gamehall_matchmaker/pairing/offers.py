"""The open offers, filed by what they wait for. Starting a game uses its players' offers up."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from gamehall_matchmaker.games.catalog import Rulebook, Terms
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import Sitter
from gamehall_matchmaker.record import rated

Key = TypeVar("Key", bound=Hashable)


@dataclass(eq=False, slots=True)
class Wish:
    """An offer, as the matchmaker keeps it."""

    sitter: Sitter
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


class Shelves(dict[Key, dict[Wish, None]], Generic[Key]):
    """Wishes by some key, oldest first. No shelf is empty."""

    def put(self, key: Key, wish: Wish) -> None:
        self.setdefault(key, {})[wish] = None

    def take(self, key: Key, wish: Wish) -> None:
        if (shelf := self.get(key)) is not None:
            shelf.pop(wish, None)
            if not shelf:
                del self[key]


class Wishes:
    def __init__(self, rulebook: Rulebook, directory: Directory, *, rate_challenges: bool) -> None:
        self._rate_challenges = rate_challenges
        self._rulebook = rulebook
        self._directory = directory
        self.open: dict[tuple[str, int], Wish] = {}
        """By gateway and ticket."""
        self.queues: Shelves[Terms] = Shelves()
        self.available: Shelves[str] = Shelves()
        """Those who can be challenged, by the key of the name."""
        self.house: Shelves[str] = Shelves()
        """House players, by game."""
        self.house_kinds: defaultdict[str, set[str]] = defaultdict(set)
        """The games that each house player has offered, by its name. It may be busy now, or gone."""
        self.held: dict[str, Wish] = {}
        """Those who are kept for a rematch, by the key of the name."""
        self.held_for: Shelves[str] = Shelves()
        """The same, by the key of the partner."""
        self.house_in_demand: set[str] = set()
        """The keys of the house players that a tournament is waiting for. They start no other game meanwhile."""

    def __len__(self) -> int:
        return len(self.open)

    def __contains__(self, wish: Wish) -> bool:
        return self.open.get(wish.sitter[:2]) is wish

    def add(self, wish: Wish) -> None:
        """Note a wish, which is on no shelf yet."""
        self.withdraw(*wish.sitter[:2])
        self.open[wish.sitter[:2]] = wish

    def shelve(self, wish: Wish) -> None:
        """Make it count in queues and for challenges."""
        if wish.terms:
            self.queues.put(wish.terms, wish)
        if wish.accepts:
            self.available.put(wish.key, wish)
        if wish.house:
            self.house_kinds[wish.sitter.name].update(wish.accepts)
            for kind in wish.accepts:
                self.house.put(kind, wish)

    def hold(self, wish: Wish) -> None:
        self.held[wish.key] = wish
        self.held_for.put(wish.partner, wish)

    def unshelve(self, wish: Wish) -> None:
        if wish.terms:
            self.queues.take(wish.terms, wish)
        if wish.key:
            self.available.take(wish.key, wish)
            if self.held.get(wish.key) is wish:
                del self.held[wish.key]
            self.held_for.take(wish.partner, wish)
            for kind in wish.accepts if wish.house else ():
                self.house.take(kind, wish)

    def withdraw(self, gateway: str, ticket: int) -> None:
        if wish := self.open.pop((gateway, ticket), None):
            self.unshelve(wish)

    def remove_gateway(self, gateway: str) -> None:
        for at, ticket in [key for key in self.open if key[0] == gateway]:
            self.withdraw(at, ticket)

    def can_meet(self, wishes: Iterable[Wish]) -> bool:
        return self._directory.can_host([wish.sitter for wish in wishes])

    def objection(self, wish: Wish, terms: Terms) -> str:
        """Why the player cannot play on these terms. Empty if it can."""
        return self._rulebook.objection(wish.sitter.name, wish.limits, terms)

    def free_house(self, terms: Terms) -> Iterator[Wish]:
        """The house players who are in no queue and can play on these terms."""
        offers = self.house.get(terms.kind, ())
        return (wish for wish in offers if wish.terms is None and not self.objection(wish, terms))

    def why_none_starts(self) -> str:
        return self._directory.why_closed() or "no referee can take the game just now"

    def start(
        self,
        terms: Terms,
        wishes: Sequence[Wish],
        game: int = 0,
        tournament: int = 0,
        options: str = "",
        pace_ms: int = 0,
        origin: rated.Origin = "challenge",
        round_and_leg: tuple[int, int] = (0, 0),
    ) -> int:
        """Start a game with these players in this order of seats. Returns its number, or 0 if it cannot start now."""
        house = [] if tournament else [wish.key for wish in wishes if wish.house]
        if not self.house_in_demand.isdisjoint(house):
            return 0
        opening, sitters = self._rulebook.opening(terms), [wish.sitter for wish in wishes]
        if options:
            opening.options = options
        if house:
            self._rulebook.time_for_house(opening)
        if pace_ms:
            opening.pace_ms = pace_ms
        if tournament:
            opening.game, opening.tournament = game, tournament
            opening.round, opening.leg = round_and_leg
        is_usual = terms == self._rulebook.usual[terms.kind]
        rated.mark(opening, sitters, origin, is_usual=is_usual, rate_challenges=self._rate_challenges)
        game = self._directory.open(opening, sitters)
        if game:
            for wish in wishes:
                self.withdraw(*wish.sitter[:2])
        return game
