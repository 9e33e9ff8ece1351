"""A tournament's table, worked out afresh from its results, so that it follows any correction."""

from collections.abc import Iterator

from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_proto.tournament import Head, Standing


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Equals share a rank, and cheaters share the last."""
    head = tournament.head
    rows = [
        Standing(
            entrant=index, name=entrant.label or entrant.name, cheated=entrant.cheated, withdrawn=entrant.withdrawn
        )
        for index, entrant in enumerate(head.entrants)
    ]
    _count(tournament, rows)
    if head.spec.format == "cup":
        reached = _rounds_reached(tournament)
        merit: list[tuple[float, ...]] = [(reached.get(entrant.slot, 0),) for entrant in head.entrants]
    else:
        if not tournament.is_strict:
            _break_ties(tournament, rows)
        merit = [(row.points, *row.tie_breaks.values()) for row in rows]
    merit = [(-1,) if row.cheated else its_merit for row, its_merit in zip(rows, merit, strict=True)]
    rows = [row for row in rows if not _has_stood_down(head, row.entrant)]
    for row in rows:
        row.rank = 1 + sum(merit[other.entrant] > merit[row.entrant] for other in rows)
    return sorted(rows, key=lambda row: row.rank)


def _has_stood_down(head: Head, index: int) -> bool:
    """A default player has, if it stood in for a cheater that was then cleared."""
    entrant = head.entrants[index]
    return bool(entrant.house) and any(each.slot == entrant.slot and not each.cheated for each in head.entrants[:index])


def _results(tournament: Tournament) -> Iterator[tuple[int, int, float, float]]:
    """Each decided game twice, as (entrant, opponent, the entrant's points, the opponent's)."""
    for match in tournament.matches.values():
        for bout in match.bouts:
            if bout.entrants and bout.points:
                yield *bout.entrants, *bout.points
                yield *bout.entrants[::-1], *bout.points[::-1]


def _count(tournament: Tournament, rows: list[Standing]) -> None:
    spec = tournament.head.spec
    for entrant, opponent, points, its_points in _results(tournament):
        row = rows[entrant]
        row.wins += points > its_points
        row.draws += points == its_points > 0
        row.losses += points < its_points or not points
        if not row.cheated:
            row.points += points
        elif not rows[opponent].cheated and spec.format != "cup":
            rows[opponent].points += points
    if spec.format == "swiss":
        byes = [match.slots[0] for match in tournament.matches.values() if not match.bouts]
        for row in rows:
            row.points += byes.count(tournament.head.entrants[row.entrant].slot) * spec.games_per_pairing


def _break_ties(tournament: Tournament, rows: list[Standing]) -> None:
    """In a league everyone has the same opponents, so Buchholz would say nothing."""
    buchholz, berger = [0.0] * len(rows), [0.0] * len(rows)
    for entrant, opponent, points, _ in _results(tournament):
        buchholz[entrant] += rows[opponent].points
        berger[entrant] += points * rows[opponent].points
    for row in rows:
        first = {"buchholz": buchholz[row.entrant]} if tournament.head.spec.format == "swiss" else {}
        row.tie_breaks = {**first, "sonneborn_berger": berger[row.entrant], "wins": row.wins}


def _rounds_reached(tournament: Tournament) -> dict[int, int]:
    reached: dict[int, int] = {}
    for _, match in sorted(tournament.matches.items()):
        slots = [slot for slot in match.slots if slot is not None]
        # While an earlier tie is being played again, this one says nothing.
        if any(reached.get(slot, 1) < match.round for slot in slots):
            continue
        reached |= dict.fromkeys(slots, match.round)
        if match.is_decided:
            reached[tournament.winner_of(match)] = match.round + 1
    return reached
