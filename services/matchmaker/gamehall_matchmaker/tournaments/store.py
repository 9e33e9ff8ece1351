"""Every tournament that the hall has had, as pages that are kept in step with the database."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.tournaments.reports import EncodedReport
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import Page
from gamehall_proto.tournament import LATEST_PAIRS, Head, Intervention, Match


class TournamentStore:
    """A tournament's pairings are parsed only when it is first needed. Of a match's, only the latest are kept."""

    def __init__(self, write_queue: WriteQueue) -> None:
        self._write_queue = write_queue
        self.heads: dict[int, Head] = {}
        """Oldest first."""
        self._reports: dict[int, EncodedReport] = defaultdict(EncodedReport)
        self._read: dict[int, Tournament] = {}

    def load(self, pages: Iterable[Page]) -> None:
        for page in sorted(pages, key=lambda page: (page.tournament, page.round, page.board)):
            if page.board:
                self._reports[page.tournament].note(page.round, page.board, page.json.encode())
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
            self._read[number] = _parsed(self.head(number), self._reports[number])
        return self._read[number]

    def report_size(self, number: int) -> int:
        """About how many bytes `report` would give. Until it first has, the head and the standings are left out."""
        return self._reports[self.head(number).id].size

    def report(self, number: int, present: list[int], playing: Sequence[int], to_begin: frozenset[int]) -> bytes:
        """A `Report` as JSON, with every change so far."""
        self.save(tournament := self.get(number))
        return self._reports[number].report(tournament, present, playing, to_begin)

    def save(self, tournament: Tournament) -> None:
        for round_, board in sorted(tournament.unsaved):
            part: BaseModel = (
                tournament.matches[round_, board] if round_ else [tournament.head, *tournament.interventions][board]
            )
            encoded = part.model_dump_json()
            self._write_queue.add_page(Page(tournament=tournament.head.id, round=round_, board=board, json=encoded))
            self._reports[tournament.head.id].note(round_, board, encoded.encode())
        tournament.unsaved.clear()
        while tournament.head.spec.match and len(tournament.matches) > LATEST_PAIRS:
            del tournament.matches[oldest := next(iter(tournament.matches))]
            self._reports[tournament.head.id].forget(*oldest)
        while tournament.rulings:
            self._write_queue.add_ruling(tournament.rulings.pop(0))


def stored_report(pages: list[Page]) -> bytes:
    """A `Report` as JSON from all the pages of one tournament, for a reader that has no hall."""
    head, *rest = sorted(pages, key=lambda page: (page.round, page.board))
    encoded = EncodedReport()
    for page in rest:
        encoded.note(page.round, page.board, page.json.encode())
    tournament = _parsed(Head.model_validate_json(head.json), encoded)
    return encoded.report(tournament, present=[], playing=[], to_begin=frozenset())


def _parsed(head: Head, encoded: EncodedReport) -> Tournament:
    matches = [Match.model_validate_json(page) for page in encoded.matches.values()]
    interventions = [Intervention.model_validate_json(page) for page in encoded.interventions.values()]
    return Tournament(head, matches, interventions)
