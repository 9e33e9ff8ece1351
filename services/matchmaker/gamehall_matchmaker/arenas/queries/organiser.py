"""What an organiser can do to arenas. Repeating a request changes nothing."""

from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.arenas.allowances import in_words
from gamehall_matchmaker.arenas.entries import checked_entries, enter
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.pages import Head
from gamehall_matchmaker.arenas.queries.answering import once_certain, when_stored
from gamehall_matchmaker.arenas.reports import summary
from gamehall_matchmaker.arenas.terms import frozen_spec, in_future
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_proto.errors import HallError
from gamehall_proto.names import is_plain, random_player
from gamehall_proto.queries.arenas import (
    AboutArena,
    AdmitToArena,
    ChangeArena,
    CloseArena,
    CreateArena,
    DisqualifyVersion,
    ExtendDeadline,
    GetInvitation,
    PauseArena,
    SetInvitation,
    WithdrawFromArena,
)

INVITATION_BYTES: Final = 16


class OrganiserQueries:
    def __init__(self, manager: ArenaManager) -> None:
        self._manager = manager
        self._hall = manager.hall

    def create(self, _asker: Asker, request: CreateArena) -> Json:
        manager, hall, game = self._manager, self._hall, request.spec.game
        hall.write_queue.check()
        schedulers = manager.schedulers()
        if not (scheduler := next((each for each in schedulers if each.arena.head.nonce == request.nonce), None)):
            settings = hall.node.settings
            spec = frozen_spec(request.spec, manager.catalog, settings.games.get(game, {}), manager.clock())
            if not (settings.house.max_games or hall.has_house(random_player(game), game)):
                raise HallError("conflict", "an arena's trial games need house players, but house.max_games is 0")
            entries = checked_entries(hall, manager.catalog.terms(game, spec.options), None, request)
            manager.check_room()
            if request.check_only:
                return {}
            invitation = manager.entropy.randbytes(INVITATION_BYTES).hex() if spec.by_invitation else None
            number = 1 + max((each.arena.id for each in schedulers), default=0)
            scheduler = manager.add(Head(id=number, spec=spec, nonce=request.nonce, invitation=invitation))
            enter(scheduler.arena, entries)
        answer = dict(summary(scheduler)) | {"invitation": scheduler.arena.head.invitation}
        return when_stored(hall.write_queue, answer)

    def admit(self, _asker: Asker, request: AdmitToArena) -> Json:
        scheduler = self._to_change(request)
        entries = checked_entries(self._hall, scheduler.arena.terms, scheduler.arena, request)
        if request.check_only:
            return {}
        enter(scheduler.arena, entries)
        return self._changed(scheduler)

    def withdraw(self, _asker: Asker, request: WithdrawFromArena) -> Json:
        scheduler = self._to_change(request)
        scheduler.withdraw(scheduler.arena.entrant(request.name))
        return self._changed(scheduler)

    def change(self, _asker: Asker, request: ChangeArena) -> Json:
        scheduler = self._to_change(request)
        arena, spec = scheduler.arena, scheduler.arena.head.spec
        if not is_plain(request.title or ""):
            raise HallError("bad_request", "a title has no control characters")
        if request.deadline and request.deadline != spec.deadline:
            deadline = in_future(request.deadline, arena.clock(), "the deadline")
            if arena.is_closed:
                self._manager.check_room()
            spec.deadline = deadline
        spec.title = spec.title if request.title is None else request.title
        spec.rules = spec.rules if request.rules is None else request.rules
        arena.save(arena.head)
        return self._changed(scheduler)

    def pause(self, _asker: Asker, request: PauseArena) -> Json:
        """What the runners hold is finished."""
        arena = (scheduler := self._to_change(request)).arena
        arena.head.is_paused = request.paused
        arena.save(arena.head)
        return self._changed(scheduler)

    def close(self, _asker: Asker, request: CloseArena) -> Json:
        arena = (scheduler := self._to_change(request)).arena
        if not arena.is_closed:
            arena.head.spec.deadline = arena.clock()
            arena.save(arena.head)
        return self._changed(scheduler)

    def extend(self, _asker: Asker, request: ExtendDeadline) -> Json:
        arena = (scheduler := self._to_change(request)).arena
        entrant, deadline = arena.entrant(request.name), arena.head.spec.deadline
        if entrant.kind != "person":
            raise HallError("conflict", f"{entrant.name} is a fixed mark, so it has no deadline")
        until = request.until and in_future(request.until, arena.clock(), "the end of the extension")
        if until and deadline and until <= deadline:
            raise HallError("bad_request", f"an extension ends after the arena's deadline, {in_words(deadline)}")
        arena.extend(entrant, until)
        return self._changed(scheduler)

    def disqualify(self, _asker: Asker, request: DisqualifyVersion) -> Json:
        arena = (scheduler := self._to_change(request)).arena
        entrant = arena.entrant(request.name)
        if not is_plain(request.note):
            raise HallError("bad_request", "a note has no control characters")
        scheduler.set_disqualified(arena.version(entrant, request.version), request.disqualified, request.note)
        return self._changed(scheduler)

    def invitation(self, _asker: Asker, request: GetInvitation) -> Json:
        arena = self._manager.arena(request.arena)
        return once_certain(self._hall.write_queue, arena, {"invitation": arena.head.invitation})

    def set_invitation(self, _asker: Asker, request: SetInvitation) -> Json:
        head = (arena := self._to_change(request).arena).head
        head.invitation, head.spec.by_invitation = request.invitation, request.invitation is not None
        arena.save(head)
        return when_stored(self._hall.write_queue, {"invitation": head.invitation})

    def _to_change(self, request: AboutArena) -> Scheduler:
        self._hall.write_queue.check()
        (scheduler := self._manager.scheduler(request.arena)).ratings.check_loaded()
        return scheduler

    def _changed(self, scheduler: Scheduler) -> Json:
        return when_stored(self._hall.write_queue, summary(scheduler))
