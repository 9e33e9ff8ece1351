"""A tournament as it is created, stored and shown: the same JSON in the database and over HTTP."""

from datetime import datetime
from operator import not_
from typing import Annotated, Any, Final, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gamehall_proto.match.tally import Figures, Rank, Tally
from gamehall_proto.match.terms import MatchTerms
from gamehall_proto.names import is_plain, random_player
from gamehall_proto.seats import MAX_SEATS

MAX_ENTRANTS: Final = 256
MAX_GAMES: Final = 50_000
MAX_GAMES_PER_PAIRING: Final = 100
MAX_INTERVENTIONS: Final = 1000
MAX_NOTE_CHARACTERS: Final = 500
MAX_FAULTS: Final = 3
LATEST_PAIRS: Final = 20
"""So many of a match's pairs are in its report."""
FAILED: Final = "the game's rules or a house player failed"
NO_SHOW: Final = "did not show up"
SET_BY_ORGANISER: Final = "set by the organiser"

Status = Literal["open", "running", "paused", "finished", "cancelled"]
Action = Literal["pause", "resume", "cancel", "withdraw", "admit", "replay", "result", "unwind", "shorten"]
"""The last two are the hall's own. `unwind`: a cup tie that was played again has sent on another winner. `shorten`:
the next round cannot be paired."""
Layout = Literal["by_opponent", "by_round", "bracket"]
"""How results are best shown: in a cross-table with a column for each opponent or for each round, or in a bracket."""
TieBreak = Literal["buchholz", "sonneborn_berger", "wins", "last_table"]
Pair: TypeAlias = tuple[int | None, int | None]
"""Two slots. Without the second it is a bye, and without either it is a cup tie that nobody has reached."""
Slots: TypeAlias = tuple[int | None, ...]
"""A `Pair`, or a table: with more than two seats, there is a slot for each."""
Seconds = Annotated[float, Field(ge=0, le=7 * 24 * 3600)]


class Spec(BaseModel):
    """What an organiser asks for."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    title: str = Field("", max_length=100)
    game: str = Field(max_length=100)
    format: str = Field("league", max_length=100)
    rules: str = Field("usual", max_length=100)
    """docs/competitions/run-a-competition.md lists the formats and the sets of rules."""
    roster: list[str] = Field([], max_length=MAX_ENTRANTS)
    size: int | None = Field(None, ge=0, le=MAX_ENTRANTS)
    """Instead of a roster: the next so many to arrive. It starts by itself when they have."""
    seats: int = Field(2, ge=2, le=MAX_SEATS)
    """In each game. By default, the fewest that the game allows."""
    rounds: int | None = Field(None, ge=1, le=MAX_ENTRANTS)
    """For a Swiss. By default, enough to find a winner."""
    games_per_pairing: int = Field(1, ge=1, le=MAX_GAMES_PER_PAIRING)
    """With more than two seats it is rounded up to a multiple of them, so that all have each seat equally often."""
    options: dict[str, Any] = {}
    """The game's options, time control included."""
    absent_wait_s: Seconds = 60
    """An entrant who has not been logged in for this long forfeits each game that falls due."""
    busy_wait_s: Seconds = 600
    """How long a game waits for an entrant who is logged in but not free."""
    default_player: str = Field("", max_length=32)
    """The house player that plays for default players. By default, the game's random one."""
    extra_defaults: int = Field(0, ge=0, le=MAX_ENTRANTS)
    """Under the strict rules, default players that join the field before it is filled up to a power of two."""
    seed: int | None = Field(None, ge=0, lt=2**53)
    """For the coin."""
    allow_guests: bool = False
    """Entrants need not be registered, though other machines can connect and anybody could play under their names."""
    match: MatchTerms | None = Field(None, exclude_if=not_)
    """If it is a match. Then its roster's names are its own, and belong to no account."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.roster) == (self.size is not None):
            raise ValueError("give either a roster or a size")
        if self.extra_defaults + (self.size or len(self.roster)) > MAX_ENTRANTS:
            raise ValueError(f"a field has at most {MAX_ENTRANTS} players")
        if not is_plain(self.title):
            raise ValueError("a title has no control characters")
        return self

    @property
    def has_tables(self) -> bool:
        """Its pairings are of more than two, and house players fill any seat that would be empty."""
        return self.seats > 2

    @property
    def stand_in(self) -> str:
        """The house player that sits in for an entrant who is missing from its table."""
        return self.default_player or random_player(self.game)


class Entrant(BaseModel):
    name: str
    slot: int
    """Its place in the schedule. A default player takes over the slot of the cheater that it replaces."""
    label: str = ""
    """The name as the player sent it, if it had to be changed."""
    house: str = ""
    """For a default player, the house player that plays for it."""
    version: int = Field(0, exclude_if=not_)
    """In a final, the entrant's own number for the version that plays."""
    cheated: str = ""
    """What it did, under the strict rules."""
    cheated_in: int = 0
    """The game in or after which it did so."""
    withdrawn: bool = False
    seen: bool = False
    """It has been logged in at some time since it was entered."""
    awaited: bool = False
    """The tournament has started, and it has not been logged in since."""

    @property
    def has_come(self) -> bool:
        """A login that ended before the start does not count."""
        return bool(self.house) or (self.seen and not self.awaited)

    @property
    def is_out(self) -> bool:
        return self.withdrawn or bool(self.cheated)


class Bout(BaseModel):
    """One game of a pairing."""

    entrants: tuple[int, ...] | None = None
    """By seat. Known once the game is about to start."""
    game: int = 0
    """The only game that counts for it. 0 if none was played."""
    points: tuple[float, ...] | None = None
    """By seat, once it is decided: 1 for each seat that is placed lower, and a half for each that is level."""
    scores: tuple[int | float | None, ...] = Field((), exclude_if=not_)
    """By seat, if the game gave any. `None` for an entrant who did not play it to the end."""
    missing: tuple[int, ...] = Field((), exclude_if=not_)
    """The entrants of a table who did not show up or were withdrawn. If it was played, house players sat in."""
    forfeits: dict[int, str] = Field({}, exclude_if=not_)
    """Why each entrant who gave it up did so, as the code of an ending."""
    reason: str = ""
    faults: int = 0
    """How often the game's own code has failed, or a house player has forfeited."""

    @property
    def was_played(self) -> bool:
        """It has a result that is no walkover. One that the organiser set counts, unless neither side scored."""
        if self.points is None:
            return False
        return bool(self.game) or (self.reason == SET_BY_ORGANISER and any(self.points))

    @property
    def absentees(self) -> list[int]:
        """The entrants who forfeited it by not showing up. At a table they are known as soon as it starts."""
        if self.missing:
            return list(self.missing)
        if self.game or not (self.entrants and self.points and self.reason.endswith(NO_SHOW)):
            return []
        return [entrant for entrant, points in zip(self.entrants, self.points, strict=True) if not points]

    @property
    def needs_organiser(self) -> bool:
        """Its game keeps failing, so it is not tried again."""
        return self.faults >= MAX_FAULTS and not self.points


class Match(BaseModel):
    """A pairing. The slots are in the order of their seats in the first game. Then each moves on a seat every game."""

    round: int
    board: int
    slots: Slots
    bouts: list[Bout]
    secret_deals: dict[int, int] = Field({}, exclude_if=not_)
    """By rotation of the seats, from 0: the `deal` of its games, until they are all decided. Their seed is secret."""

    @property
    def is_decided(self) -> bool:
        return all(bout.points for bout in self.bouts)

    @property
    def sides(self) -> list[int]:
        """The slots that it has."""
        return [slot for slot in self.slots if slot is not None]

    def seated(self, index: int) -> tuple[int, ...]:
        """The slots for one of its games, by seat."""
        sides = self.sides
        return tuple(sides[(seat - index) % len(sides)] for seat in range(len(sides)))

    def points(self) -> tuple[float, ...]:
        """What each of its slots has scored so far."""
        seats, decided = len(self.slots), [(i, bout.points) for i, bout in enumerate(self.bouts) if bout.points]
        return tuple(sum(points[(side + i) % seats] for i, points in decided) for side in range(seats))


class Head(BaseModel):
    """All of a tournament but its pairings."""

    id: int
    spec: Spec
    seed: int
    secret: str = ""
    """The seeds that games share are derived from it."""
    nonce: str = ""
    """Names the request that created it, so that a repeat of that request creates no other."""
    arena: int = 0
    """The arena whose final it is. Then the runners play it, with versions that the entrants have submitted."""
    status: Status = "open"
    entrants: list[Entrant] = []
    starters: int = 0
    """How many entrants it had at the start, without house players."""
    round: int = 0
    rounds: int = 0
    """In a match, each pair of games is a round. These are then the pairs that are counted, and the most."""
    awaits_return: bool = False
    """The hall has paused it after an outage, and resumes it when most entrants are back."""
    is_on_call: bool = False
    """Somebody runs its entrants' programs, and a game starts only when they call it."""
    holds_results: bool = False
    """While it is on call, every result waits for the caller's next requests, as a forfeit always does."""
    waiting_for: str = ""
    """Why it cannot go on by itself just now, as a sentence."""
    tally: Tally | None = Field(None, exclude_if=not_)
    """Of a match, which keeps no other account of its pairs in memory."""
    programs: list[str] = Field([], exclude_if=not_)
    """The digests of those of a match's programs that are on record."""

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_played_by_runners(self) -> bool:
        """Its entrants never log in."""
        return bool(self.arena or self.spec.match)

    def holder_of(self, slot: int) -> Entrant:
        """The first in a slot who has not cheated, or else the last who has."""
        holders = [entrant for entrant in self.entrants if entrant.slot == slot]
        return next((entrant for entrant in holders if not entrant.cheated), holders[-1])


class Change(BaseModel):
    what: str
    """`status`, an entrant or a pairing."""
    before: str
    after: str


class Intervention(BaseModel):
    """Something that the organiser did, with all that it changed."""

    at: datetime
    action: Action
    changes: list[Change]
    set_aside: list[int] = []
    """The games that no longer count."""
    note: str = ""
    nonce: str = ""
    """Names the request, so that a repeat of it changes nothing."""


class Estimate(BaseModel):
    """The longest that a tournament can take is `play_s` and `waits_s` together."""

    rounds: int
    games_in_a_row: int
    play_s: float | None
    """`None` if a game has no time limit."""
    waits_s: float
    short_play_s: float | None
    """`play_s` if no game has more than `short_game_moves`. `None` if that makes no difference."""
    short_game_moves: int


class Standing(BaseModel):
    rank: int = 0
    entrant: int
    name: str
    points: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    played: int = 0
    """Its games that were no walkovers."""
    places: list[int] = Field([], exclude_if=not_)
    """At tables, how often it had each place, from the first."""
    mean_score: float | None = None
    """Over its games that gave it a score."""
    merit: float = 0
    """The figure that the report's `ranked_by` names."""
    tie_breaks: dict[str, float] = {}
    no_show: bool = False
    """It has played no game, and has missed one, been withdrawn or never come."""
    cheated: str = ""
    withdrawn: bool = False


class BrokenTie(BaseModel):
    """How a pairing of a cup was decided between those with equal points."""

    round: int
    board: int
    order: list[int]
    """Its slots, best first."""
    text: str


class Report(BaseModel):
    """A tournament as it is shown."""

    head: Head
    layout: Layout = "by_opponent"
    ranked_by: str = "points"
    has_draws: bool = True
    matches: list[Match]
    standings: list[Standing]
    broken_ties: list[BrokenTie] = []
    present: list[int] = []
    """The entrants who are logged in."""
    interventions: list[Intervention] = []
    figures: list[Figures] = Field([], exclude_if=not_)
    """Of a match: for each meeting of its tally. Its `matches` are only the latest pairs."""
    ranking: list[Rank] = Field([], exclude_if=not_)
    """Of a match, best first. While it runs, this changes only when every meeting has had another pair."""
    playing: list[int] = Field([], exclude_if=not_)
    """Of a match: its live games."""
