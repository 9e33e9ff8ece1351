"""The tags that say what a stored game was played for: its event and its round."""

from contextlib import suppress

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_matchmaker.record import arena_pages
from gamehall_matchmaker.record.schema import pages
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening


def event_tags(connection: sa.Connection, opening: Opening) -> dict[str, str]:
    """By their names in PGN. Empty for a game outside tournaments and arenas."""
    if opening.tournament:
        return _tournament_tags(connection, opening)
    if not opening.arena:
        return {}
    title = ""
    with suppress(HallError):  # A result in the spool may outlive its arena, if an older backup is restored.
        title = arena_pages.spec_of(connection, opening.arena)["title"]
    return {"Event": title or f"Arena {opening.arena}"}


def _tournament_tags(connection: sa.Connection, opening: Opening) -> dict[str, str]:
    of_tournament = sa.select(pages.c.json).where(pages.c.tournament == opening.tournament)
    head = connection.scalar(of_tournament.where(pages.c.round == 0, pages.c.board == 0))
    spec = from_json(head)["spec"] if head else {}
    round_, leg = (opening.round, opening.leg) if opening.round else _place_in_pages(connection, opening)
    tags = {
        "Event": spec.get("title") or f"Tournament {opening.tournament}",
        "Round": f"{round_}.{leg}" if leg else str(round_ or "?"),
    }
    return tags | ({"TournamentFormat": spec["format"]} if spec else {})


def _place_in_pages(connection: sa.Connection, opening: Opening) -> tuple[int, int]:
    """The round and the leg of an older game, whose opening lacks them. The pages forget a game that is set aside."""
    pairings = sa.select(pages.c.round, pages.c.json).where(pages.c.tournament == opening.tournament, pages.c.round > 0)
    for row in connection.execute(pairings.where(pages.c.json.contains(f'"game":{opening.game},'))).all():
        numbers = [bout["game"] for bout in from_json(row.json)["bouts"]]
        if opening.game in numbers:
            return row.round, numbers.index(opening.game) + 1 if len(numbers) > 1 else 0
    return 0, 0
