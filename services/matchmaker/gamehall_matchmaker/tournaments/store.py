"""Every tournament that the hall has had, as pages that are kept in step with the database."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.record.write_queue import Archive
from gamehall_matchmaker.tournaments.reports import Spelling
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import Page
from gamehall_proto.tournament import Head, Intervention, Match


class Shelf:
    """A tournament's pairings are parsed only when it is first needed."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.heads: dict[int, Head] = {}
        """Oldest first."""
        self._spellings: dict[int, Spelling] = defaultdict(Spelling)
        self._read: dict[int, Tournament] = {}

    def load(self, pages: Iterable[Page]) -> None:
        for page in sorted(pages, key=lambda page: (page.tournament, page.round, page.board)):
            if page.board:
                self._spellings[page.tournament].note(page.round, page.board, page.json.encode())
            else:
                self.heads[page.tournament] = Head.model_validate_json(page.json)

    def add(self, head: Head) -> Tournament:
        self.heads[head.id] = head
        tournament = self.get(head.id)
        tournament.touch()
        return tournament

    def head(self, number: int) -> Head:
        if number not in self.heads:
            raise HallError("not_found", f"there is no tournament {number}")
        return self.heads[number]

    def get(self, number: int) -> Tournament:
        if number not in self._read:
            self._read[number] = _parsed(self.head(number), self._spellings[number])
        return self._read[number]

    def report_size(self, number: int) -> int:
        """About how many bytes `report` would give. Until it first has, the head and the standings are left out."""
        return self._spellings[self.head(number).id].size

    def report(self, number: int, present: list[int]) -> bytes:
        """A `Report` as JSON, with every change so far."""
        self.save(tournament := self.get(number))
        return self._spellings[number].report(tournament, present)

    def save(self, tournament: Tournament) -> None:
        for round_, board in sorted(tournament.unsaved):
            part: BaseModel = (
                tournament.matches[round_, board] if round_ else [tournament.head, *tournament.interventions][board]
            )
            spelt = part.model_dump_json()
            self._archive.add_page(Page(tournament=tournament.head.id, round=round_, board=board, json=spelt))
            self._spellings[tournament.head.id].note(round_, board, spelt.encode())
        tournament.unsaved.clear()
        while tournament.rulings:
            self._archive.add_ruling(tournament.rulings.pop(0))


def stored_report(pages: list[Page]) -> bytes:
    """A `Report` as JSON from all the pages of one tournament, for a reader that has no hall."""
    head, *rest = sorted(pages, key=lambda page: (page.round, page.board))
    spelling = Spelling()
    for page in rest:
        spelling.note(page.round, page.board, page.json.encode())
    return spelling.report(_parsed(Head.model_validate_json(head.json), spelling), present=[])


def _parsed(head: Head, spelling: Spelling) -> Tournament:
    matches = [Match.model_validate_json(page) for page in spelling.matches.values()]
    interventions = [Intervention.model_validate_json(page) for page in spelling.interventions.values()]
    return Tournament(head, matches, interventions)
