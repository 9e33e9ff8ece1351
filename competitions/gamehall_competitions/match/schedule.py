"""Who meets whom in a match, on what seeds, and when it is over."""

from hashlib import blake2b
from itertools import combinations

from gamehall_competitions.match.stopping import is_test_over
from gamehall_proto.errors import HallError
from gamehall_proto.match.tally import Meeting, Tally
from gamehall_proto.match.terms import MatchTerms
from gamehall_proto.tournament import Head, Spec

_NOT_FOR_MATCHES = ("size", "rules", "games_per_pairing", "default_player")


def check_match(spec: Spec, terms: MatchTerms) -> None:
    """Raises `HallError` if the rest of the spec does not suit a match."""
    if spec.seats != 2:
        raise HallError("bad_request", f"a match is played in games of two seats, not {spec.seats}")
    if spec.format not in ("league", "gauntlet"):
        raise HallError("bad_request", f"a match is a league or a gauntlet, not a {spec.format}")
    for field in _NOT_FOR_MATCHES:
        if getattr(spec, field) != Spec.model_fields[field].default:
            raise HallError("bad_request", f"{field}: a match does not take it")
    if len(spec.roster) != len(terms.players):
        raise HallError("bad_request", f"roster: give a name for each of the match's {len(terms.players)} players")
    for name, player in zip(spec.roster, terms.players, strict=True):
        if bool(player.house) == bool(player.digest):
            raise HallError("bad_request", f"{name} must be either a house player or a program with a digest")


def empty_tally(spec: Spec) -> Tally:
    everybody = combinations(range(len(spec.roster)), 2)
    return Tally(meetings=[Meeting(players=two) for two in everybody if spec.format == "league" or two[0] == 0])


def terms_and_tally(head: Head) -> tuple[MatchTerms, Tally]:
    """Raises `HallError` unless it is the head of a match."""
    if head.spec.match is None or head.tally is None:
        raise HallError("conflict", f"tournament {head.id} is not a match")
    return head.spec.match, head.tally


def most_pairs(head: Head) -> int:
    terms, tally = terms_and_tally(head)
    return terms.games // 2 * len(tally.meetings)


def is_played_out(head: Head) -> bool:
    """It has reached its cap, or its test has stopped."""
    terms, tally = terms_and_tally(head)
    return tally.pairs >= most_pairs(head) or is_test_over(tally.meetings[0], terms.sprt)


def seed_of_pair(head: Head, pair: int) -> int:
    return int.from_bytes(blake2b(b"%d %d" % (head.seed, pair), digest_size=8).digest())
