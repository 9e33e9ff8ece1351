"""What tournaments need of the parts that have runners play them: an arena's finals, and matches."""

from typing import Protocol

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_proto.match.terms import MatchTerms
from gamehall_proto.tournament import Head


class FinalHost(Protocol):
    def scheduler(self, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> BaseScheduler: ...

    def finalist(self, head: Head, name: str) -> tuple[str, int]:
        """The name as the arena spells it, and the version to admit. Raises `HallError` if there is none."""


class MatchHost(Protocol):
    def scheduler(self, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> BaseScheduler: ...

    def check(self, terms: MatchTerms, kind: str) -> None:
        """Raises `HallError` if the terms do not suit that game."""

    def erase_programs(self, tournament: Tournament) -> None:
        """Of a match that is over. One that has a scheduler leaves that to the scheduler."""
