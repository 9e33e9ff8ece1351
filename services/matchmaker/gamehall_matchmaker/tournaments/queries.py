"""What organisers and onlookers can ask about tournaments, and what organisers can do to them."""

from datetime import UTC, datetime
from typing import Final

from gamehall_competitions.points import points_for_ruling
from gamehall_competitions.repair import Repair
from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.errors import HallError, too_long_an_answer
from gamehall_proto.names import key_of
from gamehall_proto.queries.tournaments import (
    AdmitEntrant,
    CallGames,
    CancelTournament,
    CheckIn,
    CreateTournament,
    GetTournament,
    InterventionRequest,
    ListTournaments,
    PauseTournament,
    ReplayPairing,
    ResumeTournament,
    SetResult,
    StartTournament,
    WithdrawEntrant,
)
from gamehall_proto.tournament import MAX_INTERVENTIONS, Action, Head, Status

PAGE_SIZE: Final = 50

_ALLOWED_WHEN: Final[dict[Action, tuple[Status, ...]]] = {
    "pause": ("running", "paused"),
    "resume": ("paused",),
    "cancel": ("open", "running", "paused"),
    "withdraw": ("open", "running", "paused"),
    "admit": ("open", "running", "paused", "finished"),
    "replay": ("running", "paused", "finished"),
    "result": ("running", "paused", "finished"),
}


class TournamentQueries:
    def __init__(self, hall: Hall, tournament_manager: TournamentManager) -> None:
        self._hall = hall
        self._tournament_manager = tournament_manager

    def summaries(self, _asker: Asker, request: ListTournaments) -> Json:
        self._check_loaded()
        heads = self._tournament_manager.store.heads.values()
        return Paging(request.page, PAGE_SIZE).answer("tournaments", heads, _summary, order=reversed)

    def report(self, _asker: Asker, request: GetTournament) -> bytes:
        self._check_loaded()
        store = self._tournament_manager.store
        if store.report_size(request.tournament) > request.max_bytes:
            raise too_long_an_answer(request.max_bytes)
        head = store.head(request.tournament)
        entrants = enumerate(head.entrants)
        present = [index for index, each in entrants if head.is_played_by_runners or self._hall.is_present(each)]
        scheduler = self._tournament_manager.schedulers.get(head.id)
        playing = list(scheduler.playing) if scheduler and head.spec.match else []
        return store.report(head.id, present, playing, scheduler.games_to_begin if scheduler else frozenset())

    def check_in(self, _asker: Asker, request: CheckIn) -> Json:
        self._check_loaded()
        names: dict[str, list[str]] = {"present": [], "seen_earlier": [], "never_seen": []}
        head = self._tournament_manager.store.head(request.tournament)
        for entrant in head.entrants:
            if not (entrant.house or entrant.withdrawn):
                is_present = head.is_played_by_runners or key_of(entrant.name) in self._hall.players.present
                names["present" if is_present else "seen_earlier" if entrant.seen else "never_seen"].append(
                    entrant.name
                )
        return names

    def create(self, asker: Asker, request: CreateTournament) -> Json:
        self._hall.write_queue.check()
        created = self._tournament_manager.create(request.spec, request.nonce)
        spec = created.head.spec
        return self.when_stored(
            asker, created, estimate=None if spec.match else self._tournament_manager.estimate(spec)
        )

    def start(self, asker: Asker, request: StartTournament) -> Json:
        started = self._in_status(request.tournament, "open", "running")
        self._tournament_manager.check_can_go_on(started.head)
        if started.head.status == "open":
            names = [entrant.name for entrant in started.head.entrants if not entrant.is_out]
            if not started.head.spec.match:
                self._tournament_manager.check_limits(started.head.spec, names)
            started.start()
        return self.when_stored(asker, started)

    def call(self, _asker: Asker, request: CallGames) -> Json:
        self._check_loaded()
        manager = self._tournament_manager
        schedule = manager.call(manager.store.get(request.tournament), request.calls, request.hold_results)
        return schedule.model_dump(mode="json")

    def intervene(self, asker: Asker, request: InterventionRequest) -> Json:
        self._hall.write_queue.check()
        tournament_manager, action = self._tournament_manager, request.action
        changed = tournament_manager.store.get(request.tournament)
        for earlier in changed.interventions:
            if (earlier.nonce, earlier.action) == (request.nonce, action):
                return self.when_stored(asker, changed, intervention=earlier)
        if changed.head.spec.match and action not in ("pause", "resume", "cancel"):
            raise HallError("conflict", f"tournament {changed.head.id} is a match: only pause, resume and cancel apply")
        self._in_status(request.tournament, *_ALLOWED_WHEN[action])
        # A tournament can always be brought to an end.
        if action not in ("resume", "cancel") and len(changed.interventions) >= MAX_INTERVENTIONS:
            raise HallError("too_large", f"a tournament has at most {MAX_INTERVENTIONS} interventions")
        if action != "cancel" and request.tournament not in tournament_manager.schedulers:
            tournament_manager.check_room(changed.head.spec)
        repair = Repair(changed, action)
        if isinstance(request, AdmitEntrant):
            self._admit(changed, request.name, repair)
        else:
            _apply(request, repair)
        intervention = repair.close(datetime.now(UTC), request.note, request.nonce)
        tournament_manager.follow(changed, intervention)
        if isinstance(request, WithdrawEntrant):
            tournament_manager.release(changed, request.name)
        return self.when_stored(asker, changed, intervention=intervention)

    def _admit(self, tournament: Tournament, name: str, repair: Repair) -> None:
        manager, head = self._tournament_manager, tournament.head
        if head.arena:
            repair.admit_finalist(*manager.finals().finalist(head, name))
            return
        if tournament.named(name) is None:
            manager.check_guests(head.spec, [name])
        manager.check_limits(head.spec, [name])
        repair.admit(name)

    def _check_loaded(self) -> None:
        if not self._hall.write_queue.is_loaded:
            raise HallError("unavailable", "the hall has yet to read its database")

    def _in_status(self, number: int, *statuses: Status) -> Tournament:
        self._hall.write_queue.check()
        tournament = self._tournament_manager.store.get(number)
        if tournament.head.status not in statuses:
            raise HallError("conflict", f"tournament {number} is {tournament.head.status}")
        return tournament

    def when_stored(self, asker: Asker, tournament: Tournament, **more: Json) -> Json:
        self._tournament_manager.store.save(tournament)
        self._hall.write_queue.then(lambda: asker.answer(_summary(tournament.head) | more))
        return LATER


def _apply(request: InterventionRequest, repair: Repair) -> None:
    match request:
        case PauseTournament():
            repair.pause()
        case ResumeTournament():
            repair.set_status("running")
        case CancelTournament():
            repair.set_status("cancelled")
        case WithdrawEntrant():
            repair.withdraw(request.name)
        case ReplayPairing():
            repair.replay(list(request.names), request.round, request.leg)
        case SetResult():
            points = request.points or points_for_ruling(request.places or ())
            repair.set_result(list(request.names), points, request.round, request.leg)


def _summary(head: Head) -> dict[str, Json]:
    spec = head.spec
    return {
        "id": head.id,
        "arena": head.arena,
        "match": spec.match is not None,
        "title": spec.title,
        "game": spec.game,
        "format": spec.format,
        "seats": spec.seats,
        "status": head.status,
        "waiting_for": head.waiting_for,
        "entrants": sum(not (entrant.withdrawn or (entrant.house and spec.has_tables)) for entrant in head.entrants),
        "size": spec.size,
        "round": head.round,
        "rounds": head.rounds,
    }
