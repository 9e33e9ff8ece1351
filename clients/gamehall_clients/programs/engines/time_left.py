"""The time that an engine is told it has."""

from math import inf
from time import monotonic
from typing import Final

from gamehall_clients.sdk.bots import Turn
from gamehall_proto.match.terms import SearchLimits

NO_LIMITS: Final = SearchLimits()
MARGIN_S: Final = 0.1
"""Kept back for the way to the hall and back."""
_MAX_MARGIN_SHARE: Final = 0.5
_MAX_MARGIN_SHARE_IN_A_MATCH: Final = 0.8
"""An engine ends a fast game living on its increment, and then has only the margin against a busy machine."""
_UNTIMED_MOVE_S: Final = 1
_MOVES_TO_GO: Final = 30
_MAX_SHARES_IN_A_MOVE: Final = 5
"""An engine that divides its own clock seldom spends more than this many even shares on a move."""
_SAFE_MARGINS: Final = 3
"""A match's engine is told its whole clock while even such a move would leave it this many margins."""


class TimeLeft:
    """It runs from the start of the turn, so that what is spent on telling the engine the position is allowed for."""

    def __init__(self, turn: Turn, search: SearchLimits = NO_LIMITS, margin_s: float = MARGIN_S) -> None:
        self._began_at = monotonic()
        self._margin_s = margin_s
        self._move_s = inf if turn.time_ms is None or turn.untimed else turn.time_ms / 1000
        clocks_s = [inf if ms is None else ms / 1000 for ms in turn.clocks_ms or (None, None)]
        clock_s, limit_s = clocks_s[turn.seat], turn.options.get("move_timeout_s") or inf
        self.has_clock = clock_s < inf
        self.has_limit = self._move_s < inf and (limit_s < clock_s or not self.has_clock)
        """Whether the move is due before the clock runs out."""
        # After a resume, the clocks are still those of the turn's start.
        self._clock_s = clock_s - min(clock_s, limit_s) + self._move_s if self.has_clock else inf
        self.opponent_s = clocks_s[1 - turn.seat]
        self.base_s: float = turn.options.get("clock_s") or clock_s
        self.increment_s: float = turn.options.get("increment_s", 0)
        self.increments_s = [ms / 1000 for ms in turn.increments_ms] if turn.increments_ms else [self.increment_s] * 2
        self.moves = search.time_control.moves if search.time_control else 0
        """In each period of the clock, if it has periods and they are known."""
        self._is_match_clock = bool(search.time_control) and not search.movetime_s
        self.moves_to_go = turn.moves_to_go or 0
        self.movetime_s = search.movetime_s
        """The time that the user has fixed for each move, if any. The hall allows a margin beyond it."""
        self.goes_by_search = bool(search.depth or search.nodes) and not (self.has_clock or self.movetime_s)
        """Whether only a depth or nodes end its search. The limit on the move is then a guard against hangs."""

    @property
    def clock_s(self) -> float:
        """For the rest of the game, or of the period."""
        if not (self._is_match_clock and self.has_clock):
            return self._less(self._margin_s, self._clock_s)
        spare_s = self._clock_s - _MAX_SHARES_IN_A_MOVE * self._share_of(self._clock_s)
        margin_s = min(self._margin_s, max(0, _SAFE_MARGINS * self._margin_s - spare_s))
        return self._less(margin_s, self._clock_s, _MAX_MARGIN_SHARE_IN_A_MATCH)

    @property
    def move_s(self) -> float:
        """The most that this move may take."""
        return self._less(self._margin_s, self._move_s)

    @property
    def budget_s(self) -> float:
        """What to spend on this move, for a protocol that cannot state both a clock and a limit on each move."""
        if self.movetime_s:
            return min(self.movetime_s, self.clock_s)
        return min(self.move_s, self._share_s) if self.has_limit else _UNTIMED_MOVE_S

    @property
    def goes_by_clock(self) -> bool:
        """Whether an engine that is told only of its clock can be expected to move in time."""
        if not self.has_clock or self.movetime_s:
            return False
        return not self.has_limit or self.move_s >= _MAX_SHARES_IN_A_MOVE * self._share_s

    @property
    def _share_s(self) -> float:
        return self._share_of(self.clock_s)

    def _share_of(self, clock_s: float) -> float:
        return clock_s / (self.moves_to_go or _MOVES_TO_GO) + self.increment_s

    def _less(self, margin_s: float, at_start_s: float, most_share: float = _MAX_MARGIN_SHARE) -> float:
        left_s = max(0, at_start_s - (monotonic() - self._began_at))
        return left_s - min(margin_s, left_s * most_share)
