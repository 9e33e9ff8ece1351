"""What organisers and onlookers can ask about tournaments, and what organisers can do to them."""

import math
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any, Final, NamedTuple

from gamehall_competitions.repair import Repair
from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker, Dispatcher
from gamehall_matchmaker.queries.paging import LISTING_WORK
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_matchmaker.tournaments.scheduler import Hall
from gamehall_proto.errors import HallError, too_long_an_answer
from gamehall_proto.names import key_of
from gamehall_proto.tournament import MAX_INTERVENTIONS, Action, Head, Status

PAGE_SIZE: Final = 50
_HEAVY: Final = 100
_REPORT_WORK: Final = 5
_REPORT_BYTES_PER_WORK: Final = 512


class _Power(NamedTuple):
    statuses: tuple[Status, ...]
    """Those in which the organiser has it."""
    use: Callable[..., None]
    """Takes a `Repair` and the request's arguments."""


_POWERS: Final[dict[Action, _Power]] = {
    "pause": _Power(("running", "paused"), Repair.pause),
    "resume": _Power(("paused",), partial(Repair.set_status, status="running")),
    "cancel": _Power(("open", "running", "paused"), partial(Repair.set_status, status="cancelled")),
    "withdraw": _Power(("open", "running", "paused"), Repair.withdraw),
    "admit": _Power(("open", "running", "paused", "finished"), Repair.admit),
    "replay": _Power(("running", "paused", "finished"), Repair.replay),
    "result": _Power(("running", "paused", "finished"), Repair.set_result),
}


class TournamentQueries:
    def __init__(self, dispatcher: Dispatcher, hall: Hall, tournament_manager: TournamentManager) -> None:
        self._dispatcher = dispatcher
        self._hall = hall
        self._tournament_manager = tournament_manager
        dispatcher.serve("tournaments", self._list, LISTING_WORK)
        dispatcher.serve("tournament", self._show, _REPORT_WORK)
        dispatcher.serve("tournament.create", self._create, _HEAVY, admin=True)
        dispatcher.serve("tournament.start", self._start, _HEAVY, admin=True)
        dispatcher.serve("tournament.check_in", self._check_in, _HEAVY, admin=True)
        for action in _POWERS:
            dispatcher.serve(f"tournament.{action}", partial(self._intervene, action), _HEAVY, admin=True)

    def _list(self, _asker: Asker, page: int) -> Json:
        self._check_loaded()
        heads = list(reversed(self._tournament_manager.store.heads.values()))
        shown = [_summary(head) for head in heads[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]]
        return {"tournaments": shown, "total": len(heads), "more": page + 1 if page * PAGE_SIZE < len(heads) else None}

    def _show(self, asker: Asker, tournament: int, max_bytes: float = math.inf) -> Json:
        self._check_loaded()
        store, here = self._tournament_manager.store, self._hall.players.present
        if store.report_size(tournament) > max_bytes:
            raise too_long_an_answer(int(max_bytes))
        entrants = store.head(tournament).entrants
        present = [index for index, each in enumerate(entrants) if key_of(each.house or each.name) in here]
        asker.answer_encoded(report := store.report(tournament, present))
        self._dispatcher.charge(len(report) // _REPORT_BYTES_PER_WORK)
        return LATER

    def _check_in(self, _asker: Asker, tournament: int) -> Json:
        self._check_loaded()
        names: dict[str, list[str]] = {"present": [], "seen_earlier": [], "never_seen": []}
        for entrant in self._tournament_manager.store.head(tournament).entrants:
            if not (entrant.house or entrant.withdrawn):
                is_present = key_of(entrant.name) in self._hall.players.present
                names["present" if is_present else "seen_earlier" if entrant.seen else "never_seen"].append(
                    entrant.name
                )
        return names

    def _create(self, asker: Asker, spec: Json, nonce: str = "") -> Json:
        self._hall.write_queue.check()
        created = self._tournament_manager.create(spec, nonce)
        return self._when_stored(asker, created, estimate=self._tournament_manager.estimate(created.head.spec))

    def _start(self, asker: Asker, tournament: int) -> Json:
        started = self._in_status(tournament, "open", "running")
        if started.head.status == "open":
            names = [entrant.name for entrant in started.head.entrants if not entrant.is_out]
            self._tournament_manager.check_limits(started.head.spec, names)
            started.start()
        return self._when_stored(asker, started)

    def _intervene(
        self, action: Action, asker: Asker, tournament: int, note: str = "", nonce: str = "", **arguments: Any
    ) -> Json:
        self._hall.write_queue.check()
        tournament_manager, power = self._tournament_manager, _POWERS[action]
        changed = tournament_manager.store.get(tournament)
        for earlier in changed.interventions:
            if nonce and (earlier.nonce, earlier.action) == (nonce, action):
                return self._when_stored(asker, changed, intervention=earlier)
        self._in_status(tournament, *power.statuses)
        # A tournament can always be brought to an end.
        if action not in ("resume", "cancel") and len(changed.interventions) >= MAX_INTERVENTIONS:
            raise HallError("too_large", f"a tournament has at most {MAX_INTERVENTIONS} interventions")
        if action != "cancel" and tournament not in tournament_manager.schedulers:
            tournament_manager.check_room(changed.head.spec)
        if action == "admit" and changed.named(arguments["name"]) is None:
            tournament_manager.check_guests(changed.head.spec, [arguments["name"]])
        if action == "admit":
            tournament_manager.check_limits(changed.head.spec, [arguments["name"]])
        power.use(repair := Repair(changed, action), **arguments)
        tournament_manager.follow(changed, intervention := repair.close(datetime.now(UTC), note, nonce))
        if action == "withdraw":
            tournament_manager.release(changed, **arguments)
        return self._when_stored(asker, changed, intervention=intervention)

    def _check_loaded(self) -> None:
        if not self._hall.write_queue.is_loaded:
            raise HallError("unavailable", "the hall has yet to read its database")

    def _in_status(self, number: int, *statuses: Status) -> Tournament:
        self._hall.write_queue.check()
        tournament = self._tournament_manager.store.get(number)
        if tournament.head.status not in statuses:
            raise HallError("conflict", f"tournament {number} is {tournament.head.status}")
        return tournament

    def _when_stored(self, asker: Asker, tournament: Tournament, **more: Json) -> Json:
        self._tournament_manager.store.save(tournament)
        self._hall.write_queue.then(lambda: asker.answer(_summary(tournament.head) | more))
        return LATER


def _summary(head: Head) -> dict[str, Json]:
    spec = head.spec
    return {
        "id": head.id,
        "title": spec.title,
        "game": spec.game,
        "format": spec.format,
        "status": head.status,
        "waiting_for": head.waiting_for,
        "entrants": sum(not entrant.withdrawn for entrant in head.entrants),
        "size": spec.size,
        "round": head.round,
        "rounds": head.rounds,
    }
