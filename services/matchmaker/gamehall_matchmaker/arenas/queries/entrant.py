"""What an entrant can do with the versions that it has."""

import math
from base64 import b64decode

from pydantic_core import from_json, to_json

from gamehall_games.game import Json
from gamehall_matchmaker.arenas.allowances import check_challenge, check_choice, check_present, counted_challenges
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.pages import Challenge, Entrant, Version
from gamehall_matchmaker.arenas.queries.answering import own_entrant, when_stored
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.record.reader_client import ReaderClient
from gamehall_proto.arena.spec import MAX_KEPT_SOURCE_BYTES
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import ChallengeEntrant, ChooseVersion, GetBuildLog, GetSource, ReadArenaFile


class _AskerOfLog(Asker):
    """The reader answers with a part of a file, and this passes it on as text."""

    def answer_encoded(self, body: bytes) -> None:
        super().answer_encoded(to_json({"log": b64decode(from_json(body)["data"]).decode()}))


class EntrantQueries:
    def __init__(self, manager: ArenaManager, reader: ReaderClient) -> None:
        self._manager = manager
        self._write_queue = manager.hall.write_queue
        self._reader = reader

    def choose(self, asker: Asker, request: ChooseVersion) -> Json:
        arena = self._manager.arena(request.arena)
        entrant = own_entrant(asker, arena, request.name)
        self._write_queue.check()
        version = arena.version(entrant, request.version)
        check_choice(arena, entrant, arena.clock())
        if version.disqualified or version.status != "accepted":
            why = "was disqualified" if version.disqualified else "has not been accepted"
            raise HallError("conflict", f"version {version.number} {why}, so it cannot stand")
        _check_source(version)
        arena.prefer(version)
        return when_stored(self._write_queue, {"version": version.number})

    def challenge(self, asker: Asker, request: ChallengeEntrant) -> Json:
        scheduler = self._manager.scheduler(request.arena)
        entrant = own_entrant(asker, scheduler.arena, request.name)
        self._write_queue.check()
        earlier = next((each for each in entrant.challenges if each.nonce == request.nonce), None)
        challenge = earlier or self._add_challenge(scheduler, entrant, request)
        return when_stored(self._write_queue, {"games": len(challenge.seeds) * scheduler.arena.seats})

    def source(self, asker: Asker, request: GetSource) -> Json:
        arena = self._manager.arena(request.arena)
        entrant = own_entrant(asker, arena, request.name)
        if entrant.kind == "house":
            raise HallError("not_found", f"{entrant.name} is a house player, so it has no files")
        _check_source(version := arena.version(entrant, request.version))
        return self._reader.ask(
            asker, ReadArenaFile(arena=arena.id, version=version.id, kind="source", part=request.part)
        )

    def build_log(self, asker: Asker, request: GetBuildLog) -> Json:
        arena = self._manager.arena(request.arena)
        version = arena.version(own_entrant(asker, arena, request.name), request.version)
        if not version.has_build_log:
            return {"log": ""}
        file = ReadArenaFile(arena=arena.id, version=version.id, kind="build_log")
        return self._reader.ask(_AskerOfLog(asker.link, asker.number), file)

    def _add_challenge(self, scheduler: Scheduler, entrant: Entrant, request: ChallengeEntrant) -> Challenge:
        arena = scheduler.arena
        self._manager.catalog.terms(arena.head.spec.game, arena.head.spec.options)
        if (opponent := arena.entrant(request.opponent)) is entrant:
            raise HallError("bad_request", "an entrant cannot challenge itself")
        versions = [_standing(arena, each).id for each in (entrant, opponent)]
        sets = math.ceil(request.games / arena.seats)
        check_challenge(arena, entrant, sets * arena.seats)
        challenge = Challenge(
            nonce=request.nonce,
            asked_at=arena.clock(),
            versions=versions,
            seeds=[scheduler.context.new_seed() for _ in range(sets)],
            unplayed=list(range(sets * arena.seats)),
        )
        entrant.challenges = [*counted_challenges(arena, entrant), challenge]
        arena.save(entrant)
        scheduler.add_challenge(entrant, challenge)
        return challenge


def _standing(arena: Arena, entrant: Entrant) -> Version:
    check_present(arena, entrant)
    if not (version := arena.standing(entrant)):
        raise HallError("conflict", f"{entrant.name} has no version that stands")
    return version


def _check_source(version: Version) -> None:
    if not version.has_source:
        why = f"an entrant keeps only its latest {MAX_KEPT_SOURCE_BYTES >> 20} MB"
        raise HallError("not_found", f"the files of version {version.number} are gone, because {why}")
