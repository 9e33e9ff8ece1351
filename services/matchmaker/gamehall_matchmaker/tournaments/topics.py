"""What organisers and onlookers can ask about tournaments."""

from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.desk import LATER, Asker, Desk
from gamehall_matchmaker.tournaments.director import Hall
from gamehall_matchmaker.tournaments.office import Office
from gamehall_matchmaker.tournaments.standings import standings
from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Head, Report, Status

PAGE_SIZE: Final = 50
_HEAVY: Final = 100


class Topics:
    def __init__(self, desk: Desk, hall: Hall, office: Office) -> None:
        self._hall = hall
        self._office = office
        desk.serve("tournaments", self._list, _HEAVY)
        desk.serve("tournament", self._show, _HEAVY)
        desk.serve("tournament.create", self._create, _HEAVY, admin=True)
        desk.serve("tournament.start", self._start, _HEAVY, admin=True)
        desk.serve("tournament.cancel", self._cancel, admin=True)

    def _list(self, _asker: Asker, page: int) -> Json:
        self._check_loaded()
        heads = list(reversed(self._office.shelf.heads.values()))
        shown = [_summary(head) for head in heads[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]]
        return {"tournaments": shown, "total": len(heads), "more": page + 1 if page * PAGE_SIZE < len(heads) else None}

    def _show(self, _asker: Asker, tournament: int) -> Json:
        self._check_loaded()
        shown, present = self._office.shelf.get(tournament), self._hall.players.present
        # The seed would tell how the coins are going to fall.
        hidden = {"seed": 0, "nonce": "", "spec": shown.head.spec.model_copy(update={"seed": None})}
        return Report(
            head=shown.head.model_copy(update=hidden),
            matches=list(shown.matches.values()),
            standings=standings(shown),
            present=[i for i, each in enumerate(shown.head.entrants) if key_of(each.house or each.name) in present],
        )

    def _create(self, asker: Asker, spec: Json, nonce: str = "") -> Json:
        self._hall.archive.check()
        return self._when_stored(asker, self._office.create(spec, nonce))

    def _start(self, asker: Asker, tournament: int) -> Json:
        started = self._in_status(tournament, "open")
        started.start()
        return self._when_stored(asker, started)

    def _cancel(self, asker: Asker, tournament: int) -> Json:
        """Games under way are played out, and count for nothing in it."""
        cancelled = self._in_status(tournament, "open", "running", "paused")
        cancelled.head.status = "cancelled"
        cancelled.touch()
        return self._when_stored(asker, cancelled)

    def _check_loaded(self) -> None:
        if not self._hall.archive.is_loaded:
            raise HallError("unavailable", "the hall has yet to read its database")

    def _in_status(self, number: int, *statuses: Status) -> Tournament:
        self._hall.archive.check()
        tournament = self._office.shelf.get(number)
        if tournament.head.status not in statuses:
            raise HallError("conflict", f"tournament {number} is {tournament.head.status}")
        return tournament

    def _when_stored(self, asker: Asker, tournament: Tournament) -> Json:
        self._office.shelf.save(tournament)
        self._hall.archive.then(lambda: asker.answer(_summary(tournament.head)))
        return LATER


def _summary(head: Head) -> Json:
    spec = head.spec
    return {
        "id": head.id,
        "title": spec.title,
        "game": spec.game,
        "format": spec.format,
        "status": head.status,
        "entrants": len(head.entrants),
        "size": spec.size,
        "round": head.round,
        "rounds": head.rounds,
    }
