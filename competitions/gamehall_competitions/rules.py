"""The sets of rules: what becomes of a draw, an uneven field, a forfeit and equal points, in any format."""

from abc import ABC, abstractmethod
from typing import ClassVar, Final

from gamehall_proto.tournament import Spec


class Rules(ABC):
    name: ClassVar[str]
    summary: ClassVar[str]
    has_draws: ClassVar[bool]
    """Otherwise a coin decides a drawn game."""
    has_default_players: ClassVar[bool]
    """House players fill the field, which is then fixed, and stand in for cheaters."""
    has_cheaters: ClassVar[bool]
    """A forfeit other than a resignation puts the entrant out."""
    breaks_ties: ClassVar[bool]
    suits_tables: ClassVar[bool]
    """They say what happens in a game of more than two."""
    play_off_games: ClassVar[int]
    """A level tie of a knock-out gets up to this many more games, and then a coin decides it."""

    @abstractmethod
    def slots(self, spec: Spec, entrants: int) -> int:
        """How large the field is with so many entrants."""


class Usual(Rules):
    name = "usual"
    summary = "half points, byes, tie-breaks"
    has_draws = True
    has_default_players = False
    has_cheaters = False
    breaks_ties = True
    suits_tables = True
    play_off_games = 2

    def slots(self, spec: Spec, entrants: int) -> int:
        return entrants + -entrants % spec.seats if spec.has_tables else entrants


class Strict(Rules):
    name = "strict"
    summary = "coins, default players, cheaters last"
    has_draws = False
    has_default_players = True
    has_cheaters = True
    breaks_ties = False
    suits_tables = False
    play_off_games = 0

    def slots(self, spec: Spec, entrants: int) -> int:
        return power_of_two(entrants + spec.extra_defaults)


RULES: Final = {rules.name: rules for rules in (Usual(), Strict())}


def power_of_two(slots: int) -> int:
    """The smallest that is no less, and at least 2."""
    return max(2, 1 << (slots - 1).bit_length())
