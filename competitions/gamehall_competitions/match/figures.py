"""What a meeting says of its first player."""

from gamehall_competitions.match.counting import is_all_the_same
from gamehall_competitions.match.elo import (
    Z_95,
    deviations_ahead,
    likelihood_of_superiority,
    logistic_elo,
    normalized_elo,
)
from gamehall_competitions.match.likelihood import log_likelihood_ratio
from gamehall_competitions.match.stopping import bounds_of, verdict_at
from gamehall_proto.match.tally import Figures, Meeting, Verdict
from gamehall_proto.match.terms import Sprt


def figures_of(meeting: Meeting, sprt: Sprt | None, *, is_complete: bool = False) -> Figures:
    """Without a test there is a verdict only once the meeting has all its games: looking sooner would find flukes."""
    pentanomial = meeting.evidence
    elo, normalized = logistic_elo(pentanomial), normalized_elo(pentanomial)
    llr = None
    verdict: Verdict = "undecided"
    if sprt:
        llr = log_likelihood_ratio(pentanomial, sprt)
        verdict = verdict_at(llr, pentanomial, sprt)
    elif is_complete and abs(ahead := deviations_ahead(pentanomial)) > Z_95:
        verdict = "stronger" if ahead > 0 else "not_stronger"
    return Figures(
        elo=elo.value,
        elo_error=elo.error,
        normalized_elo=normalized.value,
        normalized_elo_error=normalized.error,
        los=likelihood_of_superiority(pentanomial),
        llr=llr,
        llr_bounds=bounds_of(sprt) if sprt else None,
        verdict="undecided" if is_all_the_same(meeting) else verdict,
    )
