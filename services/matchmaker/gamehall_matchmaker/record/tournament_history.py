"""The query about a tournament's earlier rounds. It goes through every pairing, so the record answers it."""

from gamehall_competitions.earlier_standings import standings_after
from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.record import match_pages
from gamehall_matchmaker.record.schema import pages
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_proto.errors import HallError
from gamehall_proto.queries.tournaments import GetStandings
from gamehall_proto.tournament import Head, Match


class TournamentHistory(Source):
    def handlers(self) -> Handlers:
        return {GetStandings: self.standings}

    def standings(self, request: GetStandings) -> Json:
        with self._reading() as connection:
            if match_pages.head_of(connection, request.tournament) is None:
                raise HallError("not_found", f"there is no tournament {request.tournament}")
            stored = match_pages.pages_to_load(connection, pages.c.tournament == request.tournament)
        head, *rest = sorted(stored, key=lambda page: (page.round, page.board))
        matches = [Match.model_validate_json(page.json) for page in rest if page.round]
        tournament = Tournament(Head.model_validate_json(head.json), matches)
        return {"round": request.round, "standings": standings_after(tournament, request.round)}
