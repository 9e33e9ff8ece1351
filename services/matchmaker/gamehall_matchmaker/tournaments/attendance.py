"""Who of a tournament's entrants is here, and how long a game that is due has waited for the others."""

import math
from collections.abc import Collection, Sequence
from typing import Final

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.calls import Place
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant

CALL_OFF_AFTER_S: Final = 30
"""How long an entrant has to finish a game outside tournaments, once its own game is due."""
CALL_OFF_HOUSE_AFTER_S: Final = 3
"""The same for a house player, which opens another connection within this time if it may."""


class Attendance:
    def __init__(self, hall: Hall, tournament: Tournament, busy_players: BusyPlayers) -> None:
        self._hall = hall
        self._tournament = tournament
        self._busy_players = busy_players
        self._absent_since: dict[int, float] = {}
        self._due_since: dict[Place, float] = {}
        self._freed_at: dict[Place, float] = {}
        """When a due game's player was last seen in another game. It then has a while to offer again."""

    def note_presence(self) -> None:
        for index, entrant in enumerate(self._tournament.head.entrants):
            if self._hall.is_present(entrant):
                self._absent_since.pop(index, None)
                if not entrant.seen or entrant.awaited:
                    entrant.seen, entrant.awaited = True, False
                    self._tournament.touch()
            else:
                self._absent_since.setdefault(index, self._hall.node.now)

    def restart_waits(self) -> None:
        self._absent_since.clear()
        self._due_since.clear()

    def restart_wait(self, place: Place) -> None:
        self._due_since.pop(place, None)

    def end_round(self) -> None:
        self._due_since.clear()
        self._freed_at.clear()

    def is_long_absent(self, entrant: int) -> bool:
        since = self._absent_since.get(entrant, math.inf)
        return self._hall.node.now - since >= self._tournament.head.spec.absent_wait_s

    def wait_for(self, place: Place, late: Sequence[int], given_up: Collection[str]) -> bool:
        """Whether all of them have had their wait: one who is merely slow to reconnect loses nothing."""
        head, now = self._tournament.head, self._hall.node.now
        if [each for each in late if self.free(place, head.entrants[each], each)]:
            self._freed_at[place] = now
        if now - self._freed_at.get(place, -math.inf) < CALL_OFF_AFTER_S:
            return False
        are_absent = all(self.is_long_absent(each) or head.entrants[each].name in given_up for each in late)
        return are_absent or self._waited_s(place) >= max(head.spec.busy_wait_s, head.spec.absent_wait_s)

    def free(self, place: Place, entrant: Entrant, index: int) -> bool:
        """Whether the entrant is in some other game, which is called off unless it is a tournament's."""
        head = self._tournament.head
        patience_s = min(head.spec.busy_wait_s, CALL_OFF_HOUSE_AFTER_S if entrant.house else CALL_OFF_AFTER_S)
        if self._waited_s(place) < patience_s:
            return False
        player = self._hall.players.present.get(key := key_of(entrant.house or entrant.name))
        if player is None or (entrant.house and key not in self._hall.offers.house_in_demand):
            return False
        return self._busy_players.free(player, head.id, (head.id, index))

    def _waited_s(self, place: Place) -> float:
        now = self._hall.node.now
        return now - self._due_since.setdefault(place, now)
