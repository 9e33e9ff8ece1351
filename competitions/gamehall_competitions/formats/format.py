"""What a format decides. It pairs slots, which are places in the schedule, and not the entrants who hold them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from gamehall_competitions.rules import Rules
from gamehall_competitions.state import TournamentState
from gamehall_proto.tournament import BrokenTie, Layout, Match, Slots, Spec, Standing, TieBreak


class Format(ABC):
    """The defaults suit a format in which everybody stays to the end and is ranked by points."""

    summary: ClassVar[str]
    layout: ClassVar[Layout] = "by_opponent"
    takes_rounds: ClassVar[bool] = False
    """The organiser may choose their number."""
    plans_by_entrants: ClassVar[bool] = False
    """`rounds` is given only the slots that entrants hold, without those that house players fill."""
    is_knock_out: ClassVar[bool] = False
    has_play_offs: ClassVar[bool] = False
    """A level pairing gets the further games that the rules allow."""
    scores_byes: ClassVar[bool] = False
    """A bye counts as a pairing with every game won."""
    ranked_by: ClassVar[str] = "points"
    """What `merits` gives, as the heading of a column."""
    tie_breaks: ClassVar[tuple[TieBreak, ...]] = ()

    def __init__(self, state: TournamentState, rules: Rules) -> None:
        self.state = state
        self.rules = rules

    @classmethod
    @abstractmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        """Raises `HallError` if such a field cannot play them."""

    @classmethod
    def pairings(cls, spec: Spec, rounds: int, slots: int) -> int:
        """The most that there can be, without byes."""
        return rounds * (slots // spec.seats)

    @abstractmethod
    def pair(self, round_: int) -> Sequence[Slots]:
        """The next round, by board, or nothing if it cannot be paired."""

    @abstractmethod
    def why_closed(self) -> str:
        """Why a latecomer cannot join now, if it cannot."""

    def filler_to_replace(self) -> int | None:
        """The house player, as an entrant, whose slot a latecomer would take. By default it gets a new slot."""
        return None

    def make_room(self) -> Sequence[tuple[Match, Slots]]:
        """Fit in the latecomer that has just got a new slot. Returns the pairings that must change, and to what."""
        return []

    def after_game(self, match: Match) -> None:
        """One of its games has just been decided."""
        return

    def displaced_by(self, match: Match) -> tuple[Match, Slots] | None:
        """A pairing of the next round that this one's result has made wrong, and what that must become.

        It is asked again after that change, until there is none.
        """
        return None

    def finish(self) -> None:
        """The last game has been decided."""
        return

    def slots_to_play(self) -> set[int]:
        """Those that may have games to come."""
        state = self.state
        if state.head.round < state.head.rounds:
            return set(range(state.slots))
        return {slot for match in state.matches.values() if not match.is_decided for slot in match.sides}

    def merits(self, rows: list[Standing]) -> list[float]:
        """What each row is ranked by, before tie-breaks. More is better, and nothing is below 0."""
        return [row.points for row in rows]

    def own_tie_breaks(self) -> dict[TieBreak, list[float]]:
        """Those of `tie_breaks` that only the format can work out, by entrant. More is better."""
        return {}

    def broken_ties(self) -> list[BrokenTie]:
        """The decided pairings in which something other than points has put one entrant above another."""
        return []
