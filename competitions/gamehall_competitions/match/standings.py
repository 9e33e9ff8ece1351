"""A match's standings and figures, from its tally alone."""

from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.schedule import terms_and_tally
from gamehall_proto.match.tally import Figures
from gamehall_proto.tournament import Head, Standing


def unranked_rows(head: Head) -> list[Standing]:
    """In the order of the roster."""
    rows = [Standing(entrant=index, name=entrant.name) for index, entrant in enumerate(head.entrants)]
    for meeting in terms_and_tally(head)[1].meetings:
        for player, wins in zip(meeting.players, (meeting.wins, meeting.losses), strict=True):
            row = rows[player]
            row.wins += wins
            row.draws += meeting.draws
            row.losses += meeting.games - meeting.draws - wins
            row.played += meeting.games
            row.points += wins + meeting.draws / 2
    return rows


def figures_by_meeting(head: Head) -> list[Figures]:
    terms, tally = terms_and_tally(head)
    return [figures_of(each, terms.sprt, is_complete=each.games >= terms.games) for each in tally.meetings]
