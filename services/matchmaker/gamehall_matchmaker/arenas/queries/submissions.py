"""Makes versions of what entrants upload."""

from base64 import b64decode
from datetime import datetime, timedelta
from functools import partial

from gamehall_games.game import Json
from gamehall_matchmaker.arenas.allowances import check_choice, check_present, check_submission
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.pages import Entrant, Version
from gamehall_matchmaker.arenas.queries.answering import own_entrant, when_stored
from gamehall_matchmaker.arenas.uploads import Uploader
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.arena.spec import MAX_KEPT_SOURCE_BYTES
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import CheckSubmission, SendSubmissionPart, Submit


class Submissions:
    def __init__(self, manager: ArenaManager, tournaments: TournamentStore) -> None:
        self._manager = manager
        self._write_queue = manager.hall.write_queue
        self._tournaments = tournaments

    def check(self, asker: Asker, request: CheckSubmission) -> Json:
        arena = self._manager.arena(request.arena)
        entrant = own_entrant(asker, arena, request.name)
        self._write_queue.check()
        if not _made_by(arena, entrant, request.upload):
            check_submission(arena, entrant, arena.clock())
        self._manager.uploads.begin(Uploader(arena.id, entrant.id))
        return {}

    def take_part(self, asker: Asker, request: SendSubmissionPart) -> Json:
        arena = self._manager.arena(request.arena)
        entrant = own_entrant(asker, arena, request.name)
        if not _made_by(arena, entrant, request.upload):
            check_present(arena, entrant)
            try:
                data = b64decode(request.data, validate=True)
            except ValueError:
                raise HallError("bad_request", "data: it is not Base64") from None
            self._manager.uploads.add(Uploader(arena.id, entrant.id), request.upload, request.part, data)
        return {}

    def submit(self, asker: Asker, request: Submit) -> Json:
        scheduler = self._manager.scheduler(request.arena)
        arena = scheduler.arena
        entrant = own_entrant(asker, arena, request.name)
        try:
            self._write_queue.check()
            version = _made_by(arena, entrant, request.upload) or self._take(scheduler, entrant, request)
        finally:
            self._manager.uploads.discard(Uploader(arena.id, entrant.id), request.upload)
        if version.digest != request.digest:
            raise HallError("conflict", f"that upload has already made version {version.number}, of other files")
        answer = {"version": version.number, "is_new": version.upload == request.upload}
        return when_stored(self._write_queue, answer)

    def _take(self, scheduler: Scheduler, entrant: Entrant, request: Submit) -> Version:
        arena = scheduler.arena
        received_at = arena.clock() - timedelta(seconds=request.held_s)
        # This comes first, because a query that has waited out a restart has been held for longer than it says.
        parts = self._manager.uploads.whole(Uploader(arena.id, entrant.id), request.upload, request.parts)
        version = _same_as(arena, entrant, request.digest)
        (check_choice if version else check_submission)(arena, entrant, received_at)
        if not (version and version.has_source):
            self._write_queue.check_room_for_files()
            version = version or self._add(scheduler, entrant, request, received_at)
            version.has_source, version.size_bytes = True, sum(map(len, parts))
            arena.save_file(version, "source", parts)
        stood, version.repeated_upload = arena.standing(entrant), request.upload
        arena.prefer(version)
        self._prune(arena, entrant, stood)
        return version

    def _add(self, scheduler: Scheduler, entrant: Entrant, request: Submit, received_at: datetime) -> Version:
        version = scheduler.arena.add_version(entrant, received_at)
        version.upload, version.digest = request.upload, request.digest
        self._write_queue.then(partial(scheduler.admissions.add, version))
        return version

    def _prune(self, arena: Arena, entrant: Entrant, stood: Version | None) -> None:
        versions = arena.versions_of(entrant)
        excess_bytes = sum(each.size_bytes for each in versions if each.has_source) - MAX_KEPT_SOURCE_BYTES
        if excess_bytes <= 0:
            return
        kept = {each.number for each in (versions[-1], stood, arena.standing(entrant)) if each}
        for head in self._tournaments.heads.values():
            if head.arena == arena.id and not head.is_over:
                kept.update(each.version for each in head.entrants if each.name == entrant.name)
        for version in versions:
            if excess_bytes > 0 and version.has_source and not version.is_waiting and version.number not in kept:
                excess_bytes -= version.size_bytes
                version.has_source = False
                arena.save_file(version, "source", [])
                arena.save(version)


def _made_by(arena: Arena, entrant: Entrant, upload: str) -> Version | None:
    versions = reversed(arena.versions_of(entrant))
    return next((each for each in versions if upload in (each.upload, each.repeated_upload)), None)


def _same_as(arena: Arena, entrant: Entrant, digest: str) -> Version | None:
    """The same files make no new version, so nobody can have a rating drawn afresh."""
    same = [each for each in arena.versions_of(entrant) if each.digest == digest]
    if refused := next((each for each in same if each.disqualified), None):
        raise HallError("forbidden", f"these are the files of version {refused.number}, which was disqualified")
    return next((each for each in same if each.status != "failed"), None)
