"""Meetings of a match, made from their counts."""

from gamehall_proto.match.tally import Meeting


def meeting_of(*pentanomial, players=(0, 1), **rest):
    """Each pair of one point is two draws."""
    lost, behind, level, ahead, won = pentanomial
    wins, draws, losses = 2 * won + ahead, behind + 2 * level + ahead, 2 * lost + behind
    return Meeting(players=players, pentanomial=pentanomial, wins=wins, draws=draws, losses=losses, **rest)
