"""Pairings and results as the list of interventions gives them."""

from gamehall_proto.places import places_by
from gamehall_proto.tournament import Bout, Head, Match


def describe_pairing(head: Head, match: Match) -> dict[str, str]:
    """By the name of each part. Two seats have one part. A table has one for its players, and one for each game."""
    names = [head.holder_of(slot).name for slot in match.sides]
    games = [describe_result(head, bout) + (f" (game {bout.game})" if bout.game else "") for bout in match.bouts]
    if head.spec.has_tables:
        table = f"round {match.round}, table {match.board}"
        return {table: ", ".join(names)} | {f"{table}, leg {leg}": game for leg, game in enumerate(games, 1)}
    if not match.bouts:
        text = f"a bye for {names[0]}" if names else "nobody"
    elif any(bout.points or bout.game for bout in match.bouts):
        text = ", ".join(games)
    else:
        text = f"{' v '.join(names)}, to be played"
    return {f"round {match.round}, board {match.board}": text}


def describe_result(head: Head, bout: Bout) -> str:
    if not (bout.entrants and (bout.points or bout.game)):
        return "to be played"
    names = [head.entrants[entrant].name for entrant in bout.entrants]
    if not bout.points:
        return f"{' v '.join(names)}, under way"
    if not head.spec.has_tables:
        return f"{names[0]} {bout.points[0]:g}-{bout.points[1]:g} {names[1]}"
    places = (
        place if points else len(names) for place, points in zip(places_by(bout.points), bout.points, strict=True)
    )
    return ", ".join(f"{place}. {name}" for place, name in sorted(zip(places, names, strict=True)))
