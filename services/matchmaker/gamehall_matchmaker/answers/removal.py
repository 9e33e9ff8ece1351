"""Removes a registered player.

Games, ratings and tournaments know a player by name alone. So the name stays taken, with no token that opens it, and
nobody else can come by what is on record under it.
"""

import logging
from datetime import UTC, datetime
from typing import Final

from gamehall_competitions.repair import Repair
from gamehall_games.game import Json
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.players.presence import Account, Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto import record_pb2
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.queries.players import RemovePlayer

log = logging.getLogger(__name__)

_CAUSE: Final = "removed by the organiser"


class Removal:
    def __init__(
        self,
        players: Presence,
        write_queue: WriteQueue,
        tournament_manager: TournamentManager,
        arena_manager: ArenaManager,
    ) -> None:
        self._players = players
        self._write_queue = write_queue
        self._tournament_manager = tournament_manager
        self._arena_manager = arena_manager

    def remove(self, asker: Asker, request: RemovePlayer) -> Json:
        """Repeating a request changes nothing."""
        self._write_queue.check()
        accounts, key = self._players.accounts or {}, key_of(check_name(request.name))
        if key not in accounts:
            raise HallError("not_found", f"{request.name} is not registered; `gamehall players list` shows who is")
        name = accounts[key].name
        in_arenas = self._arenas_of(name)
        accounts[key] = Account(name, token_hash="")
        self._write_queue.add_account(record_pb2.Account(name=name))
        heads = (head for head in self._tournament_manager.store.heads.values() if not head.spec.match)
        entered = [(head, each) for head in heads for each in head.entrants if key_of(each.name) == key]
        if not (entered or in_arenas):  # No grade sheet needs the profile.
            self._write_queue.add_profile(record_pb2.ProfileChange(name=name))
        withdrawn = [head.id for head, entrant in entered if not (head.is_over or entrant.is_out or entrant.house)]
        for number in withdrawn:
            self._withdraw(number, name)
        for scheduler in in_arenas:
            if not (scheduler.arena.is_closed and scheduler.is_settled):  # Or its grades would change.
                scheduler.withdraw(scheduler.arena.entrant(name))
        if player := self._players.present.get(key):
            self._players.kick(player, _CAUSE, by_operator=True)
        log.info("%s is %s", name, _CAUSE)
        self._write_queue.then(lambda: asker.answer({"name": name, "withdrawn_from": withdrawn}))
        return LATER

    def _arenas_of(self, name: str) -> list[Scheduler]:
        """Raises `NotYet` until it is known which of them are settled."""
        found = []
        for scheduler in self._arena_manager.schedulers():
            if (entrant := scheduler.arena.find(name)) and entrant.kind == "person":
                if scheduler.arena.is_closed:
                    scheduler.ratings.check_current()
                found.append(scheduler)
        return found

    def _withdraw(self, number: int, name: str) -> None:
        tournament_manager = self._tournament_manager
        repair = Repair(tournament := tournament_manager.store.get(number), "withdraw")
        repair.withdraw(name)
        intervention = repair.close(datetime.now(UTC), _CAUSE)
        # One whose game is no longer installed has no scheduler.
        if number in tournament_manager.schedulers:
            tournament_manager.follow(tournament, intervention)
        tournament_manager.store.save(tournament)
