"""How the players at one table compare, over all its games."""

from typing import Final

from gamehall_competitions.scores import mean_of
from gamehall_proto.tournament import Head, Match

MERITS: Final = ("points", "games with a score", "mean score", "first places")
"""What `merits_at` gives, in words."""


def merits_at(head: Head, match: Match) -> dict[int, tuple[float, ...]]:
    """By slot, where more is better. An entrant who missed every game is left out.

    Points come first. Then, if every game gave scores, come the number of games in which the entrant has one and its
    mean score. Last come its first places.
    """
    decided = [(bout, bout.entrants, bout.points) for bout in match.bouts if bout.entrants and bout.points]
    has_scores = all(bout.scores for bout, _, _ in decided)
    merits: dict[int, tuple[float, ...]] = {}
    for index, entrant in enumerate(head.entrants):
        if entrant.slot not in match.slots or all(bout.points and index in bout.missing for bout in match.bouts):
            continue
        games = [(bout, entrants.index(index), points) for bout, entrants, points in decided]
        scores = [score for bout, seat, _ in games if has_scores and (score := bout.scores[seat]) is not None]
        merits[entrant.slot] = (
            sum(points[seat] for _, seat, points in games),
            len(scores),
            mean_of(scores),
            sum(points[seat] == max(points) > 0 for _, seat, points in games),
        )
    return merits
