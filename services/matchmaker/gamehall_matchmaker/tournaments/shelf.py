"""Every tournament that the hall has had, as pages that are kept in step with the database."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import Page
from gamehall_proto.tournament import Head, Intervention, Match


class Shelf:
    """A tournament's pairings are parsed only when it is first needed."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.heads: dict[int, Head] = {}
        """Oldest first."""
        self._unread: dict[int, list[Page]] = defaultdict(list)
        self._read: dict[int, Tournament] = {}

    def load(self, pages: Iterable[Page]) -> None:
        for page in sorted(pages, key=lambda page: (page.tournament, page.round, page.board)):
            if page.board:
                self._unread[page.tournament].append(page)
            else:
                self.heads[page.tournament] = Head.model_validate_json(page.json)

    def add(self, head: Head) -> Tournament:
        self.heads[head.id] = head
        tournament = self.get(head.id)
        tournament.touch()
        return tournament

    def get(self, number: int) -> Tournament:
        if number not in self.heads:
            raise HallError("not_found", f"there is no tournament {number}")
        if number not in self._read:
            pages = self._unread.pop(number, [])
            matches = [Match.model_validate_json(page.json) for page in pages if page.round]
            interventions = [Intervention.model_validate_json(page.json) for page in pages if not page.round]
            self._read[number] = Tournament(self.heads[number], matches, interventions)
        return self._read[number]

    def save(self, tournament: Tournament) -> None:
        for round_, board in sorted(tournament.unsaved):
            part: BaseModel = (
                tournament.matches[round_, board] if round_ else [tournament.head, *tournament.interventions][board]
            )
            self._archive.add_page(
                Page(tournament=tournament.head.id, round=round_, board=board, json=part.model_dump_json())
            )
        tournament.unsaved.clear()
        while tournament.rulings:
            self._archive.add_ruling(tournament.rulings.pop(0))
