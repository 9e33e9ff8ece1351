"""When a sequential test stops, and what it has then found."""

import math
from typing import Final

from gamehall_competitions.match.likelihood import log_likelihood_ratio
from gamehall_proto.match.tally import Meeting, Pentanomial, Verdict
from gamehall_proto.match.terms import Sprt

MAX_REPEATS: Final = 50
"""A test gives up after so many pairs that were played over again, since it could go on for ever."""


def bounds_of(sprt: Sprt) -> tuple[float, float]:
    return math.log(sprt.beta) - math.log1p(-sprt.alpha), math.log1p(-sprt.beta) - math.log(sprt.alpha)


def verdict_at(llr: float, pentanomial: Pentanomial, sprt: Sprt) -> Verdict:
    """Wald's bounds hold the error rates only for many pairs, so the LLR must pass them by a margin that fades."""
    if not (pairs := sum(pentanomial)):
        return "undecided"
    (lower, upper), margin = bounds_of(sprt), 1 / math.sqrt(pairs)
    return "stronger" if llr >= upper + margin else "not_stronger" if llr <= lower - margin else "undecided"


def is_test_over(meeting: Meeting, sprt: Sprt | None) -> bool:
    """Without a test, a match plays all its games."""
    if sprt is None:
        return False
    if meeting.repeats:
        return meeting.repeats >= MAX_REPEATS
    return verdict_at(log_likelihood_ratio(meeting.pentanomial, sprt), meeting.pentanomial, sprt) != "undecided"
