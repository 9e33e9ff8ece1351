"""What tournaments need of the part that has an arena's final played."""

from typing import Protocol

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_proto.tournament import Head


class FinalHost(Protocol):
    def scheduler(self, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> BaseScheduler: ...

    def finalist(self, head: Head, name: str) -> tuple[str, int]:
        """The name as the arena spells it, and the version to admit. Raises `HallError` if there is none."""
