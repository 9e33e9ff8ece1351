"""One game of a final, from when it is due until a runner has vouched for it or given it back."""

from collections.abc import Mapping
from typing import Protocol

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.pages import Version
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.work import GameWork
from gamehall_proto.arena.jobs import GameJob, JobSeat, Played
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.tournament import Entrant, Match


class Owner(Protocol):
    def start_game(self, game: "FinalGame", offers: Mapping[int, OpenOffer]) -> int: ...

    def count_game(self, game: "FinalGame", number: int, ending: Ending | None, played: Played) -> None: ...

    def drop_game(self, game: "FinalGame", ending: Ending | None, why: str) -> None: ...


class FinalGame(GameWork):
    def __init__(
        self,
        owner: Owner,
        arena: Arena,
        match: Match,
        index: int,
        seated: tuple[int, ...],
        missing: tuple[int, ...],
        players: list[Entrant],
    ) -> None:
        """`seated` and `missing` are as in a `Bout`. In `players`, house players sit in for those who are missing."""
        self._owner = owner
        self.match, self.index, self.bout = match, index, match.bouts[index]
        self.seated, self.missing, self.players = seated, missing, players
        self.versions: list[Version | None] = [
            None if each.house else arena.version(arena.entrant(each.name), each.version) for each in players
        ]
        seats = [
            JobSeat(name=player.name, program=arena.program(version) if version else None)
            for player, version in zip(players, self.versions, strict=True)
        ]
        self.job = GameJob(arena=arena.id, game=arena.head.spec.game, limits=arena.head.spec.limits, seats=seats)
        self.number = 0
        """Once it has begun."""
        self.is_handed_out = False
        self.is_ready = False
        """Its programs have come."""
        self.was_passed_over = False
        """A runner that had a free slot could not run its programs."""

    def start(self, offers: Mapping[int, OpenOffer]) -> int:
        return self._owner.start_game(self, offers)

    def done(self, game: int, ending: Ending | None, played: Played) -> None:
        self._owner.count_game(self, game, ending, played)

    def undone(self, game: int, ending: Ending | None, why: str) -> None:
        self._owner.drop_game(self, ending, why)
