"""The queries about matches that the record answers: their games as one file, and their programs."""

import time
from datetime import UTC, datetime
from typing import Final

import sqlalchemy as sa

from gamehall_competitions.match.schedule import terms_and_tally
from gamehall_games.game import Json
from gamehall_matchmaker.record import match_pages, match_programs, program_runs
from gamehall_matchmaker.record.event_tags import event_tags
from gamehall_matchmaker.record.schema import games, pages
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_matchmaker.record.stored_game import StoredGame
from gamehall_proto.errors import HallError
from gamehall_proto.queries.matches import ExportPairs, ReadMatchProgram
from gamehall_proto.tournament import Match

PAIRS_PER_PAGE: Final = 50
PAGE_CHARACTERS: Final = 1 << 19
PAGE_S: Final = 0.5
"""A page ends with the pair that takes it past either, so that other replays do not wait long for the reader."""


class MatchHistory(Source):
    def handlers(self) -> Handlers:
        return {ExportPairs: self.export, ReadMatchProgram: self.program}

    def program(self, request: ReadMatchProgram) -> Json:
        with self._reading() as connection:
            return match_programs.read(connection, request)

    def export(self, request: ExportPairs) -> Json:
        """In the game's own format. Without one, each game is a line of JSON."""
        text, following, end_at = "", request.first, time.monotonic() + PAGE_S
        with self._reading() as connection:
            if (head := match_pages.head_of(connection, request.tournament)) is None:
                raise HallError("not_found", f"there is no tournament {request.tournament}")
            counted = terms_and_tally(head)[1].pairs
            rounds = pages.c.round.between(min(request.first, counted) + 1, counted)
            query = sa.select(pages.c.json).filter_by(tournament=head.id).where(rounds).order_by(pages.c.round)
            for json in connection.scalars(query.limit(PAIRS_PER_PAGE)).all():
                pair = Match.model_validate_json(json)
                text += "".join(_exported(connection, bout.game) for bout in pair.bouts)
                following = pair.round
                if len(text) >= PAGE_CHARACTERS or time.monotonic() >= end_at:
                    break
        return {"text": text, "next": following}


def _exported(connection: sa.Connection, game: int) -> str:
    if (row := connection.execute(sa.select(games.c.result, games.c.ended_at).filter_by(id=game)).first()) is None:
        raise HallError("not_found", f"game {game} is not on record")
    stored = StoredGame(row.result, datetime.fromtimestamp(row.ended_at, UTC), rated=False)
    runs = program_runs.read(connection, stored.opening, private=False)
    export = stored.export("", event_tags(connection, stored.opening), runs)
    text: str = export["text"]
    return text if export["format"] == "json" else text.rstrip("\n") + "\n\n"
