"""The standings after an earlier round, for whoever shows a tournament again from its start."""

from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Bout, Head, Match, Standing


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
    later = [match for match in tournament.matches.values() if match.round > round_]
    return standings(Tournament(_head_after(tournament, round_, matches, later), matches))


def _head_after(tournament: Tournament, round_: int, so_far: list[Match], later: list[Match]) -> Head:
    """The head does not say when an entrant came, cheated or was withdrawn, so the pairings must."""
    head, seated_later = tournament.head, _latest_bouts(later)
    present = head.entrants[: _field_size(head, round_, so_far + later)]
    still_in = _not_yet_withdrawn(tournament, so_far, later)
    entrants = [
        entrant.model_copy(
            update={
                "cheated": "" if index in seated_later else entrant.cheated,
                "withdrawn": entrant.withdrawn and index not in still_in,
            }
        )
        for index, entrant in enumerate(present)
    ]
    return head.model_copy(update={"round": round_, "status": "running", "entrants": entrants})


def _field_size(head: Head, round_: int, matches: list[Match]) -> int:
    """Entrants are listed as they come: a latecomer before its first round is paired, a replacement when it sits down.

    A head of format 1 does not count its starters.
    """
    paired = {slot for match in matches if match.round <= round_ + 1 for slot in match.sides}
    seated = _latest_bouts([match for match in matches if match.round <= round_])
    size = head.starters or sum(not entrant.house for entrant in head.entrants)
    for index, entrant in enumerate(head.entrants[size:], size):
        has_own_slot = entrant.slot == index
        is_default = entrant.house and not head.spec.has_tables  # A table's house players can come late too.
        if index in seated or (has_own_slot and (is_default or entrant.slot in paired)):
            size = index + 1
    return size


def _not_yet_withdrawn(tournament: Tournament, so_far: list[Match], later: list[Match]) -> set[int]:
    """A withdrawal shows once it has cost the entrant a game, or else after the entrant's last round."""
    paired = {slot for match in later for slot in match.sides}
    latest = _latest_bouts(so_far)
    bouts = (bout for match in later for bout in match.bouts)
    playing = {each for bout in bouts for each in bout.entrants or () if not _has_missed(each, bout)}
    stopped = {each for each, bout in latest.items() if _has_missed(each, bout) and each not in playing}
    return {
        index
        for index, entrant in enumerate(tournament.head.entrants)
        if entrant.slot in paired and (tournament.format.is_knock_out or index not in stopped)
    }


def _latest_bouts(matches: list[Match]) -> dict[int, Bout]:
    """Of each entrant that has had a seat."""
    return {entrant: bout for match in matches for bout in match.bouts for entrant in bout.entrants or ()}


def _has_missed(entrant: int, bout: Bout) -> bool:
    """It may yet play a game that is not decided."""
    if entrant in bout.missing:
        return True
    return bool(bout.entrants and bout.points and not (bout.was_played or bout.points[bout.entrants.index(entrant)]))
