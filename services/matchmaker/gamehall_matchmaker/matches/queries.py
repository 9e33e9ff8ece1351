"""Answers whoever runs a match."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Final

from gamehall_competitions.match.schedule import is_played_out, most_pairs, terms_and_tally
from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.matches.programs import programs_wanted
from gamehall_matchmaker.matches.scheduler import MatchScheduler
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.errors import HallError
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.queries.matches import FeedMatch, SendMatchProgram
from gamehall_proto.tournament import Head

ANSWER_WITHIN_S: Final = 1
NEWS_EVERY_S: Final = 0.2
"""Progress is told no more often, unless the match needs something or has stopped. An answer costs the games time."""


@dataclass(frozen=True, slots=True)
class _Waiting:
    asker: Asker
    head: Head
    revision: int
    since: float


class MatchQueries:
    def __init__(self, hall: Hall, tournaments: TournamentManager) -> None:
        self._hall = hall
        self._tournaments = tournaments
        self._waiting: list[_Waiting] = []

    def send_program(self, asker: Asker, request: SendMatchProgram) -> Json:
        self._hall.write_queue.check()
        head = self._tournaments.store.head(request.tournament)
        terms_and_tally(head)
        self._tournaments.check_can_go_on(head)
        if not (scheduler := self._scheduler(head)):
            raise HallError("conflict", f"tournament {head.id} is {head.status}")
        scheduler.programs.add(request)
        self._tournaments.store.save(scheduler.tournament)
        self._hall.write_queue.then(partial(asker.answer, {"is_whole": request.digest in head.programs}))
        return LATER

    def feed(self, asker: Asker, request: FeedMatch) -> Json:
        if not self._hall.write_queue.is_loaded:
            raise HallError("unavailable", "the hall has yet to read its database")
        tournament = self._tournaments.store.get(request.tournament)
        head = tournament.head
        meetings = len(terms_and_tally(head)[1].meetings)
        self._tournaments.check_can_go_on(head)
        if request.games and request.games // 2 * meetings != head.rounds:
            self._change_cap(tournament, request.games)
        if scheduler := self._scheduler(head):
            scheduler.feed(request)
        elif not head.is_over:
            raise HallError("conflict", f"tournament {head.id} cannot go on; the hall's log says why")
        self._waiting.append(_Waiting(asker, head, request.revision, self._hall.node.now))
        return LATER

    def is_idle(self) -> bool:
        return not self._waiting

    def flush(self) -> None:
        self._waiting = [each for each in self._waiting if not self._answer(each)]

    def _answer(self, waiting: _Waiting) -> bool:
        """Returns whether it is dealt with."""
        node, head = self._hall.node, waiting.head
        if not (scheduler := self._scheduler(head)):
            answer = partial(waiting.asker.answer_encoded, _progress(head, None).model_dump_json().encode())
            self._hall.write_queue.then(answer)
            return True
        is_running = head.status == "running"
        is_urgent = scheduler.openings_wanted or not (is_running and waiting.revision)
        news_at, due_at = waiting.since + (0 if is_urgent else NEWS_EVERY_S), waiting.since + ANSWER_WITHIN_S
        node.wake_at = min(node.wake_at, news_at if node.now < news_at else due_at)
        # A match that has stopped is shown with its last tally, once that is stored.
        is_settled = is_running or (scheduler.stored_tally is scheduler.tally and not head.is_over)
        if node.now < (news_at if is_settled else due_at):
            return False
        progress = _progress(head, scheduler)
        if progress.revision == waiting.revision and node.now < due_at:
            return False
        waiting.asker.answer_encoded(progress.model_dump_json().encode())
        return True

    def _change_cap(self, tournament: Tournament, games: int) -> None:
        """A match that has ended at its cap goes on under a higher one. One that is over for good keeps its own."""
        self._hall.write_queue.check()
        head = tournament.head
        terms = terms_and_tally(head)[0].model_copy(update={"games": games})
        changed = head.model_copy(update={"spec": head.spec.model_copy(update={"match": terms})})
        if head.is_over:
            if head.status == "cancelled" or is_played_out(changed):
                return
            self._tournaments.check_room(head.spec)
        head.rounds = most_pairs(changed)
        # A cap that is lowered to games already seen only stops the match, which must not then look complete.
        if head.rounds > terms_and_tally(head)[1].pairs:
            head.spec = changed.spec
        if head.is_over:
            head.status = "running"
            self._tournaments.schedule(tournament)
        tournament.touch()

    def _scheduler(self, head: Head) -> MatchScheduler | None:
        scheduler = self._tournaments.schedulers.get(head.id)
        return scheduler if isinstance(scheduler, MatchScheduler) else None


def _progress(head: Head, scheduler: MatchScheduler | None) -> MatchProgress:
    tally = scheduler.stored_tally if scheduler else terms_and_tally(head)[1]
    progress = MatchProgress(
        revision=0,
        status=head.status,
        games=terms_and_tally(head)[0].games,
        tally=tally,
        next_opening=scheduler.openings.next if scheduler else tally.pairs // len(tally.meetings),
        openings_wanted=scheduler.openings_wanted if scheduler else 0,
        programs_wanted=programs_wanted(head),
        playing=list(scheduler.playing) if scheduler else [],
        waiting_for=str(scheduler.wait) if scheduler else "",
    )
    # It follows from the rest, so it means the same to a matchmaker that has just started.
    progress.revision = 1 + zlib.crc32(f"{tally.pairs} {progress.model_dump_json(exclude={'tally'})}".encode())
    return progress
