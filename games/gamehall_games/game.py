"""The interface between the hall and a game's rules.

A game is a subclass of `Game`, named in the `gamehall.games` entry point group. One instance is one game in
progress. It must be deterministic: the same seats, options, seed and actions give the same game on any machine,
because that is how a game moves to another referee. So it does no I/O and reads no clock, and draws its
randomness from `Dice`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from gamehall_games.action_text import action_text
from gamehall_games.scores import plain_scores
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import PlayedMove
from gamehall_proto.places import places_by, winners_by
from gamehall_proto.seats import MAX_SEATS

Json: TypeAlias = Any
"""Anything that `json.dumps` accepts."""

_T = TypeVar("_T")

START_AFTER_S = 30
WEEK_S = 7 * 24 * 3600
ADJUDICATION = "adjudication"


class IllegalAction(Exception):
    """The rules forbid the action. The message is shown to the player."""


class MalformedAction(IllegalAction):
    """The action does not have the shape of one."""


class Outcome(NamedTuple):
    """How a game ended. With no winners it is a draw."""

    winners: Sequence[int]
    reason: str
    """A short, stable code, such as `checkmate`."""
    scores: Sequence[float] | None = None
    """By seat, and higher is better. The places follow from them, so any winners are the seats with the best."""

    @classmethod
    def by_score(cls, scores: Iterable[float], reason: str) -> "Outcome":
        """The seats with the best score win, unless all are level. Raises `ValueError` unless all are finite."""
        plain = plain_scores(scores)
        return cls(winners_by(places_by([float(score) for score in plain])), reason, plain)


class Options(BaseModel):
    """A game's settings. Subclass it to add options, or to change the defaults of the clock."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True, allow_inf_nan=False)

    move_timeout_s: float = Field(300, ge=0, le=WEEK_S, description="Time for one move; 0 for no limit")
    clock_s: float = Field(0, ge=0, le=WEEK_S, description="Time for all of a player's moves; 0 for no limit")
    increment_s: float = Field(0, ge=0, le=3600, description="Added to a player's clock after each move")
    extension_s: float = Field(0, ge=0, le=3600, description="Time for the move after a player asks for more")
    max_extensions: int = Field(0, ge=0, le=100, description="How often a player may ask for more in one turn")

    def traits(self) -> dict[str, Json]:
        """Facts that follow from these options. A client can limit them by name, as it can the options themselves."""
        return {}


class TableOptions(Options):
    """Options for a game with more `max_seats` than `min_seats`, whose players gather at tables."""

    start_after: float = Field(START_AFTER_S, ge=0, le=3600, description="Seconds from the second player to the start")
    slots: tuple[int, ...] = Field((), max_length=MAX_SEATS, description="Set by the hall: each seat's table slot")


class Game(ABC):
    """One game in progress. Seats are numbered from 0, and the class's docstring states the rules to players."""

    __slots__ = ("outcome", "seats", "to_act")

    rules_version: ClassVar[int] = 1
    """Raise it when the same seed and actions would give a different game."""
    min_seats: ClassVar[int] = 2
    max_seats: ClassVar[int] = 2
    seat_names: ClassVar[Sequence[str]] = tuple(str(seat) for seat in range(MAX_SEATS))
    options_type: ClassVar[type[Options]] = Options
    tick_ms: ClassVar[float] = 0
    """For a real-time game, the time between calls of `tick`. Its seats in `to_act` may act at any time."""
    hides_nothing: ClassVar[bool] = False
    """Whether everybody may know the whole position, as in chess. Moves are then public, and need no `redeal`."""
    draw_offers: ClassVar[bool] = False
    """Whether two players may agree to a draw."""
    rematch_swaps_seats: ClassVar[bool] = True
    """Whether players who meet again at once take turns at the first seat. Otherwise the earlier login keeps it."""
    export_format: ClassVar[str | None] = None
    """The format that `export` writes, as a file's extension, such as `pgn`."""
    renderer: ClassVar[str | None] = None
    """An ES module that draws the board in a browser: a file's name, relative to the module that sets this."""

    # These four have no values here, which would hide what a game inherits under the same name from another class.
    title: ClassVar[str]
    """The game's name for people. By default it is made from the name under which the game is installed."""
    summary: ClassVar[str]
    """One short sentence for the game's card. By default, the first of the docstring."""
    emblem: ClassVar[str]
    """A small square picture: the name of an SVG file, relative to the module that sets this."""
    seat_colours: ClassVar[Sequence[str]]
    """By seat, or at a table by slot, such as `#c2452f`. A seat beyond the last gets one of the site's."""

    def __init__(self, seats: int, options: Options, seed: int) -> None:
        self.seats = seats
        self.to_act: Sequence[int] = (0,)
        """The seats whose action is awaited. Several may act at once."""
        self.outcome: Outcome | None = None
        """Set it to end the game."""

    @abstractmethod
    def apply(self, seat: int, action: Json) -> None:
        """Play the action of a seat in `to_act`, or raise `IllegalAction` and change nothing."""

    @abstractmethod
    def view(self, seat: int | None) -> Json:
        """What a seat, or with `None` a spectator, may know. Build it up; do not filter the full state."""

    @classmethod
    def longest(cls, options: Any) -> int | None:
        """The most actions in a game at any number of seats, or in real time the most ticks, if that is limited."""
        return None

    def legal_actions(self, seat: int) -> Sequence[Json] | None:
        """Every action open to a seat in `to_act`, or `None` if there are too many to list."""
        return None

    def random_action(self, seat: int, dice: "Dice") -> Json:
        """Some legal action. A game that cannot list its actions overrides this."""
        actions = self.legal_actions(seat)
        if not actions:
            raise NotImplementedError("a game that lists no legal actions must define random_action")
        return actions[dice.below(len(actions))]

    def public_notation(self, seat: int, action: Json) -> str | None:
        """A legal action that is about to be applied, as everybody may read it at once. `None` if it is secret.

        By default it is the action as text, if the game `hides_nothing` and no other seat is choosing at the same time.
        """
        return action_text(action) if self.hides_nothing and len(self.to_act) == 1 else None

    def public_move_number(self) -> int | None:
        """The number of the move that is about to be applied, if the game has its own way to count."""
        return None

    def public_book_moves(self) -> Sequence[tuple[int, str, int | None]]:
        """The seat, notation and number of each move that the options played. Asked before any action is applied."""
        return ()

    def forfeit(self, seat: int, reason: str) -> None:
        """A seat has left, resigned or run out of time. By default the game ends and all the others win.

        Unless a game overrides this, it is not called while two or more other seats are left. The hall makes random
        moves for the seat instead, and places it last.
        """
        self.outcome = Outcome(tuple(other for other in range(self.seats) if other != seat), reason)

    def agree_draw(self) -> None:
        """One player has accepted the other's offer of a draw."""
        self.outcome = Outcome((), "agreement")

    def end_by_adjudication(self, winners: tuple[int, ...]) -> None:
        """A match's rules end the game early, for the players' scores or for its length."""
        self.outcome = Outcome(winners, ADJUDICATION)

    def opening_plies(self) -> int:
        """How many actions count as played before the first turn. Asked before any is applied."""
        return 0

    def has_made_progress(self) -> bool:
        """Whether the last action starts a match's count towards a draw by score afresh, as a capture does in chess."""
        return False

    def export(self, players: Sequence[str], ending: str, tags: Mapping[str, str]) -> str:
        """The game so far in `export_format`. The players' names, the ending in words and the tags are users' text."""
        raise NotImplementedError

    def overrule(self, outcome: Outcome | None) -> None:  # noqa: B027
        """Called before `export` if a ruling has changed the result. `None` is for a game that does not count."""

    def annotate(self, moves: Sequence[PlayedMove], clocks: Sequence[SeatClock]) -> None:  # noqa: B027
        """Called before `export` for a game of a match, or one whose moves have notes.

        `moves` has one for each call of `apply`. `clocks` is by seat, or empty if the options gave the times.
        """

    def redeal(self, viewer: int | None, dice: "Dice") -> None:  # noqa: B027
        """Replace at random all that the viewer cannot know. Only the conformance check calls it, to find leaks.

        Raise `NotImplementedError` for a viewer or a position for which it cannot be done.
        """

    def reveal(self) -> None:  # noqa: B027
        """From now on, hide nothing from spectators. Called before a finished game is replayed, unless it is sealed."""

    def tick(self) -> None:
        """Advance a real-time game. Views change only here, so `apply` should just queue its action."""
        raise NotImplementedError

    def changes(self, seat: int | None) -> Json:
        """What the last tick changed in a view. By default, the whole view."""
        return self.view(seat)

    def snapshot(self) -> bytes:
        """A real-time game's whole state, to spare a new referee the replay. By default, nothing."""
        return b""

    def restore(self, snapshot: bytes) -> None:
        """Turn a game that was just set up into the one of the snapshot."""
        raise NotImplementedError

    def packed_changes(self, seat: int) -> bytes:
        """`changes`, in the packed encoding. For a real-time game, `packed_view` is the whole view."""
        raise NotImplementedError

    def apply_packed(self, seat: int, action: bytes) -> None:
        """`apply`, in the compact encoding that the game's own client protocol uses, if it has one."""
        raise NotImplementedError

    @staticmethod
    def unpack_action(action: bytes) -> Json:
        """A packed action as the record shows it. The bytes may be any that a player sent. By default they are text."""
        return action.decode(errors="backslashreplace")

    def packed_view(self, seat: int) -> bytes:
        """What to tell a seat after a change, in that encoding. Empty for nothing."""
        raise NotImplementedError


class Dice:
    """Seeded randomness that, unlike the standard library's, is the same in every Python version."""

    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, n: int) -> int:
        """A number from 0 to n - 1, for n far below 2**31."""
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) & 0xFFFF_FFFF_FFFF_FFFF
        return (self.state >> 33) % n

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        """The items in a random order."""
        pile = list(items)
        for top in range(len(pile) - 1, 0, -1):
            other = self.below(top + 1)
            pile[top], pile[other] = pile[other], pile[top]
        return pile
