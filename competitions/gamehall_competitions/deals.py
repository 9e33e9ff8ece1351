"""Seeds that games share, so that luck cancels.

The games of one rotation of a pairing's seats have one *deal*: the number of the first of them, from which their
seed is derived. When they are all decided, that seed may be published, so a game that is played again gets a new deal.
"""

from hashlib import blake2b

from gamehall_proto.tournament import Head, Match


def reserve_deal(match: Match, index: int) -> None:
    """One of its games has just got its number. The pairing must be stored before that game starts."""
    match.secret_deals.setdefault(index // len(match.slots), match.bouts[index].game)


def deal_of(match: Match, index: int) -> int:
    """0 if it has none."""
    return match.secret_deals.get(index // len(match.slots), 0)


def seed_of(head: Head, deal: int) -> int:
    return int.from_bytes(blake2b(b"%d" % deal, key=head.secret.encode(), digest_size=8).digest())


def disclose_finished(match: Match) -> None:
    """Drop the deals that no game to come will use."""
    waiting = {index // len(match.slots) for index, bout in enumerate(match.bouts) if not bout.points}
    match.secret_deals = {rotation: deal for rotation, deal in match.secret_deals.items() if rotation in waiting}
