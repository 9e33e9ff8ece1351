"""Takes what an organiser's roster says about people to the record. The matchmaker keeps none of it in memory."""

from pydantic_core import to_json

from gamehall_games.game import Json
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker, Dispatcher
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.record_pb2 import ProfileChange


class Profiles:
    def __init__(
        self, dispatcher: Dispatcher, players: Presence, write_queue: WriteQueue, store: TournamentStore
    ) -> None:
        self._players = players
        self._write_queue = write_queue
        self._store = store
        dispatcher.serve("profiles.set", self._set, 100, admin=True)

    def _set(self, asker: Asker, profiles: dict[str, Json], tournament: int = 0) -> Json:
        """For a tournament's entrants, or else for registered names. The gateway has checked each `Profile`."""
        self._write_queue.check()
        entered = {key_of(each.name) for each in self._store.head(tournament).entrants} if tournament else None
        for name in map(check_name, profiles):
            if entered is not None and key_of(name) not in entered:
                raise HallError("not_found", f"{name} is not in tournament {tournament}")
            account = (self._players.accounts or {}).get(key_of(name))
            if entered is None and (account is None or account.is_removed):
                raise HallError("not_found", f"{name} is not registered")
        for name, profile in profiles.items():
            self._write_queue.add_profile(
                ProfileChange(tournament=tournament, name=name, json=to_json(profile).decode())
            )
        self._write_queue.then(lambda: asker.answer({"stored": len(profiles)}))
        return LATER
