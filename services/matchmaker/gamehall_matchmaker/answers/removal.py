"""Removes a registered player.

Games, ratings and tournaments know a player by name alone. So the name stays taken, with no token that opens it, and
nobody else can come by what is on record under it.
"""

import logging
from datetime import UTC, datetime
from typing import Final

from gamehall_competitions.repair import Repair
from gamehall_games.game import Json
from gamehall_matchmaker.players.presence import Account, Players
from gamehall_matchmaker.queries.dispatcher import LATER, Asker, Desk
from gamehall_matchmaker.record.write_queue import Archive
from gamehall_matchmaker.tournaments.manager import Office
from gamehall_proto import record_pb2
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of

log = logging.getLogger(__name__)

_CAUSE: Final = "removed by the organiser"


class Removal:
    def __init__(self, desk: Desk, players: Players, archive: Archive, office: Office) -> None:
        self._players = players
        self._archive = archive
        self._office = office
        desk.serve("players.remove", self._remove, 100, admin=True)

    def _remove(self, asker: Asker, name: str) -> Json:
        """Repeating a request changes nothing."""
        self._archive.check()
        accounts, key = self._players.accounts or {}, key_of(check_name(name))
        if key not in accounts:
            raise HallError("not_found", f"{name} is not registered; `gamehall players list` shows who is")
        name = accounts[key].name
        accounts[key] = Account(name, token_hash="")
        self._archive.add_account(record_pb2.Account(name=name))
        heads = self._office.shelf.heads.values()
        entries = [(head, each) for head in heads for each in head.entrants if key_of(each.name) == key]
        if not entries:  # No grade sheet needs the profile.
            self._archive.add_profile(record_pb2.ProfileChange(name=name))
        withdrawn = [head.id for head, entrant in entries if not (head.is_over or entrant.is_out or entrant.house)]
        for number in withdrawn:
            self._withdraw(number, name)
        if player := self._players.present.get(key):
            self._players.kick(player, _CAUSE, by_operator=True)
        log.info("%s is %s", name, _CAUSE)
        self._archive.then(lambda: asker.answer({"name": name, "withdrawn_from": withdrawn}))
        return LATER

    def _withdraw(self, number: int, name: str) -> None:
        office = self._office
        repair = Repair(tournament := office.shelf.get(number), "withdraw")
        repair.withdraw(name)
        intervention = repair.close(datetime.now(UTC), _CAUSE)
        # One whose game is no longer installed has no director.
        if number in office.directors:
            office.follow(tournament, intervention)
        office.shelf.save(tournament)
