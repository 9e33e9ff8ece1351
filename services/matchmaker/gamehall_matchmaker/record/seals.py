"""A stored game is *sealed* while it shares its seed with a game that is still to be decided.

Only the stored pages count. A pairing's page has the deal before any game of that deal starts, and loses it only
when none will follow. So a seal that is read from them may end late, but never early. A match's pair has no page
until it is counted, and then has no deal.
"""

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_matchmaker.record.schema import pages
from gamehall_proto.journal_pb2 import Opening


def seal_on(connection: sa.Connection, opening: Opening) -> str | None:
    """Why the game is sealed and until when, as a sentence. `None` if it is not."""
    if not opening.deal:
        return None
    of_tournament = sa.select(pages.c.json).where(pages.c.tournament == opening.tournament)
    pairing = connection.scalar(of_tournament.where(pages.c.round == opening.round, pages.c.board == opening.board))
    if pairing and opening.deal not in from_json(pairing).get("secret_deals", {}).values():
        return None
    head = connection.scalar(of_tournament.where(pages.c.round == 0, pages.c.board == 0))
    last_statuses = ("cancelled", "finished") if opening.HasField("match") else ("cancelled",)
    if head and from_json(head)["status"] in last_statuses:
        return None
    return (
        f"Game {opening.game} is sealed until the games that share its seed are all decided, "
        f"in pairing {opening.board} of round {opening.round} of tournament {opening.tournament}."
    )
