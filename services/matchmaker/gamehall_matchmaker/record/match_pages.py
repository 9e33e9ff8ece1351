"""What the record knows of a match from its pages. A pair has a page only once it is counted."""

from collections.abc import Sequence
from typing import Final

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_matchmaker.record.schema import pages
from gamehall_matchmaker.record.statements import among
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.record_pb2 import Page, Ruling
from gamehall_proto.tournament import LATEST_PAIRS, Head

_IN_VAIN: Final = "its pair was cut short, or came after the end of the match"


def head_of(connection: sa.Connection, tournament: int) -> Head | None:
    json = _page(connection, tournament, 0, 0)
    return Head.model_validate_json(json) if json else None


def pages_to_load(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Page]:
    """All those of the tournaments that meet the conditions, but of a match's pairs only the latest."""
    found = [Page(**row) for row in connection.execute(pages.select().filter_by(round=0).where(*conditions)).mappings()]
    for head in [page for page in found if not page.board]:
        after = max(0, _counted_pairs(head) - LATEST_PAIRS)
        pairings = pages.select().filter_by(tournament=head.tournament).where(pages.c.round > after)
        found += [Page(**row) for row in connection.execute(pairings).mappings()]
    return found


def ruling_on(connection: sa.Connection, opening: Opening) -> Ruling | None:
    """For a match's game that was played in vain. While the match runs, that shows only when its pair is counted."""
    return Ruling(game=opening.game, message=_IN_VAIN) if played_in_vain(connection, [opening]) else None


def played_in_vain(connection: sa.Connection, openings: Sequence[Opening]) -> set[int]:
    """The numbers of those of one match's games that do not count, as in `ruling_on`."""
    if not openings:
        return set()
    tournament, rounds = openings[0].tournament, {each.round for each in openings}
    stored = among(connection, pages.select().filter_by(tournament=tournament), pages.c.round, rounds)
    pairs = {(row.round, row.board): from_json(row.json).get("bouts", ()) for row in stored}
    counted = {bout["game"] for bouts in pairs.values() for bout in bouts}
    others = [each for each in openings if each.game not in counted]
    head = _page(connection, tournament, 0, 0) if others else None
    is_running = head is None or from_json(head)["status"] == "running"
    return {each.game for each in others if (each.round, each.board) in pairs or not is_running}


def player_key(tournament: int, name_key: str) -> str:
    """What a match's games are listed under. No name has a line break, so they are in no other player's history."""
    return f"{tournament}\n{name_key}"


def _counted_pairs(head: Page) -> int:
    """0 unless it is a match's. Most heads are not, and need not be parsed."""
    tally = Head.model_validate_json(head.json).tally if '"tally":' in head.json else None
    return tally.pairs if tally else 0


def _page(connection: sa.Connection, tournament: int, round_: int, board: int) -> str | None:
    of_tournament = sa.select(pages.c.json).where(pages.c.tournament == sa.literal(tournament, sa.BigInteger))
    json: str | None = connection.scalar(of_tournament.where(pages.c.round == round_, pages.c.board == board))
    return json
