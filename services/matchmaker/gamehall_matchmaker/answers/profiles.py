"""Takes what an organiser's roster says about people to the record. The matchmaker keeps none of it in memory."""

from collections.abc import Mapping

from gamehall_games.game import Json
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.queries.arenas import SetArenaProfiles
from gamehall_proto.queries.players import SetProfiles
from gamehall_proto.record_pb2 import ProfileChange
from gamehall_proto.roster.profile import Profile


class Profiles:
    def __init__(
        self, players: Presence, write_queue: WriteQueue, store: TournamentStore, arena_manager: ArenaManager
    ) -> None:
        self._players = players
        self._write_queue = write_queue
        self._store = store
        self._arena_manager = arena_manager

    def store(self, asker: Asker, request: SetProfiles) -> Json:
        profiles, tournament = request.profiles, request.tournament
        self._write_queue.check()
        if tournament and self._store.head(tournament).spec.match:
            raise HallError("conflict", f"tournament {tournament} is a match, whose players have no profiles")
        entered = {key_of(each.name) for each in self._store.head(tournament).entrants} if tournament else None
        for name in map(check_name, profiles):
            if entered is not None and key_of(name) not in entered:
                raise HallError("not_found", f"{name} is not in tournament {tournament}")
            account = (self._players.accounts or {}).get(key_of(name))
            if entered is None and (account is None or account.is_removed):
                raise HallError("not_found", f"{name} is not registered")
        return self._save(asker, profiles, tournament=tournament or 0)

    def store_for_arena(self, asker: Asker, request: SetArenaProfiles) -> Json:
        self._write_queue.check()
        arena = self._arena_manager.arena(request.arena)
        for name in map(check_name, request.profiles):
            if arena.entrant(name).kind != "person":
                raise HallError("bad_request", f"{name} is a fixed mark of arena {arena.id}, and so has no profile")
        return self._save(asker, request.profiles, arena=arena.id)

    def _save(self, asker: Asker, profiles: Mapping[str, Profile], *, tournament: int = 0, arena: int = 0) -> Json:
        for name, profile in profiles.items():
            self._write_queue.add_profile(
                ProfileChange(tournament=tournament, arena=arena, name=name, json=profile.model_dump_json())
            )
        self._write_queue.then(lambda: asker.answer({"stored": len(profiles)}))
        return LATER
