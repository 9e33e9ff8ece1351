"""What can be read of an arena."""

from dataclasses import dataclass
from typing import Final

from pydantic_core import to_json

from gamehall_games.game import Json
from gamehall_matchmaker.arenas import reports
from gamehall_matchmaker.arenas.entrant_reports import own_report, public_report, rating_line
from gamehall_matchmaker.arenas.finals.ranks import final_ranks
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.pages import Entrant
from gamehall_matchmaker.arenas.queries.answering import once_certain, own_entrant
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.arenas.work.waiting import waiting_for
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.arena.views import Extension, Extensions, LadderRow, RatingHistory
from gamehall_proto.queries.arenas import (
    GetArena,
    GetEntrant,
    GetExtensions,
    GetGrades,
    GetOwnReport,
    GetRatingHistory,
    ListArenas,
)

PAGE_SIZE: Final = 50
KEEP_LADDER_S: Final = 0.5
"""While its games go on, a ladder is encoded at most so often."""


@dataclass(frozen=True, slots=True)
class _ShownLadder:
    rows: dict[str, LadderRow]
    encoded: bytes
    made_at: float
    revision: int
    field_revision: int


class ArenaViews:
    def __init__(self, manager: ArenaManager, tournaments: TournamentStore) -> None:
        self._manager = manager
        self._tournaments = tournaments
        self._ladders: dict[int, _ShownLadder] = {}

    def summaries(self, _asker: Asker, request: ListArenas) -> Json:
        schedulers = self._manager.schedulers()
        return Paging(request.page, PAGE_SIZE).answer("arenas", schedulers, _loaded_summary, order=reversed)

    def report(self, _asker: Asker, request: GetArena) -> Json:
        scheduler = self._loaded(request.arena)
        fields = dict(reports.summary(scheduler)) | {
            "spec": scheduler.arena.head.spec,
            "now": self._manager.clock(),
            "waiting_for": waiting_for(scheduler),
            "games_to_play": scheduler.ratings.ladder.games_to_play,
            "finals": self._finals(request.arena),
        }
        return self._show(scheduler, b'%b,"ladder":%b}' % (to_json(fields)[:-1], self._ladder(scheduler).encoded))

    def history(self, _asker: Asker, request: GetRatingHistory) -> Json:
        scheduler = self._loaded(request.arena)
        arena = scheduler.arena
        best = [name for name, row in self._ladder(scheduler).rows.items() if row.rank][: request.top]
        entrants = [arena.entrant(name) for name in ([request.name] if request.name else best)]
        entrants += [mark for mark in arena.marks if not (mark.withdrawn or mark in entrants)]
        return self._show(scheduler, RatingHistory(lines=[rating_line(scheduler, each) for each in entrants]))

    def entrant(self, _asker: Asker, request: GetEntrant) -> Json:
        scheduler = self._loaded(request.arena)
        entrant = scheduler.arena.entrant(request.name)
        return self._show(scheduler, public_report(scheduler, entrant, self._row(scheduler, entrant), request.version))

    def own(self, asker: Asker, request: GetOwnReport) -> Json:
        scheduler = self._loaded(request.arena)
        entrant = own_entrant(asker, scheduler.arena, request.name)
        return self._show(scheduler, own_report(scheduler, entrant, self._row(scheduler, entrant), request.version))

    def grades(self, _asker: Asker, request: GetGrades) -> Json:
        scheduler = self._manager.scheduler(request.arena)
        grades = reports.grades(scheduler)
        grades.finals = final_ranks(self._tournaments, request.arena)
        return self._show(scheduler, grades)

    def extensions(self, _asker: Asker, request: GetExtensions) -> Json:
        scheduler = self._manager.scheduler(request.arena)
        entrants = scheduler.arena.open_extensions()
        found = [Extension(name=each.name, until=each.extension) for each in entrants if each.extension]
        return self._show(scheduler, Extensions(extensions=sorted(found, key=lambda each: each.until)))

    def _loaded(self, number: int) -> Scheduler:
        (scheduler := self._manager.scheduler(number)).ratings.check_loaded()
        return scheduler

    def _show(self, scheduler: Scheduler, view: Json) -> Json:
        return once_certain(self._manager.hall.write_queue, scheduler.arena, view)

    def _finals(self, number: int) -> list[int]:
        return [head.id for head in self._tournaments.heads.values() if head.arena == number]

    def _row(self, scheduler: Scheduler, entrant: Entrant) -> LadderRow:
        """Its rank may be a moment older than the rest."""
        row = reports.unranked_row(scheduler, entrant)
        if shown := self._ladder(scheduler).rows.get(entrant.name):
            row.rank = shown.rank
        return row

    def _ladder(self, scheduler: Scheduler) -> _ShownLadder:
        arena, ratings, now = scheduler.arena, scheduler.ratings, self._manager.hall.node.now
        if (shown := self._ladders.get(arena.id)) and shown.field_revision == arena.field_revision:
            is_recent = now < shown.made_at + KEEP_LADDER_S and not ratings.ladder.is_settled
            if is_recent or shown.revision == ratings.revision:
                return shown
        rows = reports.ladder_rows(scheduler)
        shown = _ShownLadder(
            {row.name: row for row in rows}, to_json(rows), now, ratings.revision, arena.field_revision
        )
        self._ladders[arena.id] = shown
        return shown


def _loaded_summary(scheduler: Scheduler) -> Json:
    scheduler.ratings.check_loaded()
    return reports.summary(scheduler)
