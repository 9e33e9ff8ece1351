"""Enters a game's result in its tournament: from how it ended, or from who did not come to play it."""

from collections.abc import Sequence

from gamehall_competitions.points import points_for
from gamehall_competitions.tournament import Tournament
from gamehall_proto.endings import describe, forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.tournament import NO_SHOW, Match


def enter_ending(tournament: Tournament, match: Match, index: int, ending: Ending) -> None:
    bout = match.bouts[index]
    assert bout.entrants
    names = [tournament.head.entrants[entrant].name for entrant in bout.entrants]
    forfeited = {forfeit.seat: forfeit.reason for forfeit in forfeits_of(ending)}
    missing = [seat for seat, entrant in enumerate(bout.entrants) if entrant in bout.missing]
    bout.forfeits = {bout.entrants[seat]: reason for seat, reason in forfeited.items() if seat not in missing}
    scores = enumerate(scores_of(ending) or ())
    bout.scores = tuple(None if seat in forfeited or seat in missing else score for seat, score in scores)
    reason = "; ".join([describe(ending, names), *_why_missing(tournament, bout.missing)])
    tournament.decide(match, index, points_for(places_of(ending, len(names)), forfeited, missing), reason)


def enter_walkover(tournament: Tournament, match: Match, index: int, missing: Sequence[int], why: str = "") -> None:
    """`missing` holds entrants. Those who came share the points."""
    bout = match.bouts[index]
    bout.entrants, bout.game = tournament.line_up(match, index), 0
    if tournament.head.spec.has_tables:
        bout.missing = tuple(missing)
    reason = _named(tournament, missing, why) if why else "; ".join(_why_missing(tournament, missing))
    seats = [seat for seat, entrant in enumerate(bout.entrants) if entrant in missing]
    tournament.decide(match, index, points_for([1] * len(bout.entrants), missing=seats), reason)


def _why_missing(tournament: Tournament, missing: Sequence[int]) -> list[str]:
    withdrawn = [each for each in sorted(missing) if tournament.head.entrants[each].withdrawn]
    causes = {"withdrew": withdrawn, NO_SHOW: [each for each in sorted(missing) if each not in withdrawn]}
    return [_named(tournament, entrants, why) for why, entrants in causes.items() if entrants]


def _named(tournament: Tournament, entrants: Sequence[int], why: str) -> str:
    return f"{' and '.join(tournament.head.entrants[each].name for each in entrants)} {why}"
