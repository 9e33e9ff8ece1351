"""The standings after an earlier round, for whoever shows a tournament again from its start."""

from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Head, Standing


def standings_after(tournament: Tournament, round_: int) -> list[Standing]:
    """They tell nothing of later rounds, but follow later corrections. Raises `HallError` unless it is decided."""
    head = tournament.head
    if head.spec.match:
        raise HallError("bad_request", "a match has no standings by round")
    matches = [match for match in tournament.matches.values() if match.round <= round_]
    if round_ > head.round or not (head.is_over or all(match.is_decided for match in matches)):
        raise HallError("conflict", f"round {round_} is not decided")
    if round_ == head.round:
        return standings(tournament)
    return standings(Tournament(_head_after(tournament, round_), matches))


def _head_after(tournament: Tournament, round_: int) -> Head:
    """The head does not say when an entrant cheated or was withdrawn, so that shows after its last round."""
    later = [match for match in tournament.matches.values() if match.round > round_]
    bouts = [bout for match in later for bout in match.bouts]
    seated = {entrant for bout in bouts for entrant in bout.entrants or ()}
    playing = {each for bout in bouts if bout.was_played for each in bout.entrants or () if each not in bout.missing}
    gone_on = {slot for match in later for slot in match.sides} if tournament.format.is_knock_out else set()
    entrants = [
        entrant.model_copy(
            update={
                "cheated": "" if index in seated else entrant.cheated,
                "withdrawn": entrant.withdrawn and index not in playing and entrant.slot not in gone_on,
            }
        )
        for index, entrant in enumerate(tournament.head.entrants)
    ]
    return tournament.head.model_copy(update={"round": round_, "status": "running", "entrants": entrants})
