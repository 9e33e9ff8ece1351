"""A game's points follow from its places: 1 for each seat that is placed lower, and a half for each that is level.

So two seats get 1 and 0, or a half each, and four get 3, 2, 1 and 0.
"""

from collections.abc import Collection, Sequence

from gamehall_proto.places import places_by


def points_for(
    places: Sequence[int], forfeited: Collection[int] = (), missing: Collection[int] = ()
) -> tuple[float, ...]:
    """By seat. Seats that are last for a forfeit share nothing. The `missing` are last, however their stand-ins did."""
    ranks = places_by([(seat not in missing, -place) for seat, place in enumerate(places)])
    last = max((place for seat, place in enumerate(places) if seat not in missing), default=1)
    scoreless = {*missing, *(seat for seat in forfeited if places[seat] == last > 1)}
    points = (len(ranks) - rank - (ranks.count(rank) - 1) / 2 for rank in ranks)
    return tuple(0.0 if seat in scoreless else its_points for seat, its_points in enumerate(points))


def points_for_ruling(places: Sequence[int]) -> tuple[float, ...]:
    """From places as an organiser gives them, where 0 is a forfeit."""
    return points_for(places, missing=[seat for seat, place in enumerate(places) if not place])
