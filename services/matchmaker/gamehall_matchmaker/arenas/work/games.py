"""One game of an arena, from its job to its row in the record."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Final, TypeAlias

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.pages import Version
from gamehall_matchmaker.arenas.results import record_game
from gamehall_matchmaker.arenas.work.tasks import Context, Task
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.work import CannotStart, CanRun, GameWork, Work
from gamehall_proto.arena.jobs import GameJob, JobSeat, Played
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.arena.spec import Purpose
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of, random_player
from gamehall_proto.tournament import Entrant

MAX_FAULTS: Final = 3
"""If the game's rules fail so often with one seed and line-up, they always will."""

LineUp: TypeAlias = Sequence[Version | None]
"""By seat. The game's random house player has the seats without a version."""


def rotated(line_up: LineUp, steps: int) -> LineUp:
    return [*line_up[steps:], *line_up[:steps]]


def seats_of(arena: Arena, line_up: LineUp) -> list[JobSeat]:
    seats = []
    for version in line_up:
        if version is None:
            seats.append(JobSeat(name=random_player(arena.terms.kind)))
        else:
            owner = arena.owner(version)
            seats.append(JobSeat(name=owner.name, program=None if owner.kind == "house" else arena.program(version)))
    return seats


def can_seat(context: Context, version: Version | None, can_run: CanRun) -> bool:
    arena = context.arena
    if version and arena.owner(version).kind != "house":
        return can_run(arena.id, version.id)
    kind = arena.terms.kind
    return context.hall.has_house(arena.owner(version).name if version else random_player(kind), kind)


class GameTask(Task):
    purpose: ClassVar[Purpose]

    def __init__(self, context: Context, line_up: LineUp, seed: int, deadline: int = 0) -> None:
        super().__init__(context, [version.entrant for version in line_up if version])
        self.line_up = line_up
        self.seed = seed
        self.deadline = deadline
        """As `pack_result` takes it."""
        self.faults = 0
        """How often the game's rules have failed."""

    @abstractmethod
    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        """The game is on its way to the record."""

    def is_wanted(self) -> bool:
        arena, runners = self.context.arena, self.context.runners
        return self.faults < MAX_FAULTS and all(
            arena.can_play(version) and not runners.nobody_can_run(arena.id, version.id)
            for version in filter(None, self.line_up)
        )

    def work_for(self, can_run: CanRun) -> Work | None:
        return _Game(self) if all(can_seat(self.context, version, can_run) for version in self.line_up) else None


class _Game(GameWork):
    def __init__(self, task: GameTask) -> None:
        self._task = task
        self._hall, self._arena = task.context.hall, task.context.arena
        arena, spec = self._arena, self._arena.head.spec
        self.job = GameJob(arena=arena.id, game=spec.game, limits=spec.limits, seats=seats_of(arena, task.line_up))

    def start(self, offers: Mapping[int, OpenOffer]) -> int:
        hall, arena = self._hall, self._arena
        for index, offer in offers.items():
            if objection := hall.offers.objection(offer, arena.terms):
                raise CannotStart(objection, index)
        players = dict(offers)
        for index, seat in enumerate(self.job.seats):
            if not seat.program and (house := self._house_offer(seat.name, list(players.values()))):
                players[index] = house
        if len(players) < arena.seats:
            return 0
        fixture = Opening(arena=arena.id, seed=self._task.seed if hall.node.settings.seed is None else 0)
        return hall.offers.start(arena.terms, [players[seat] for seat in range(arena.seats)], fixture=fixture)

    def done(self, game: int, ending: Ending | None, played: Played) -> None:
        task, seats = self._task, self.job.seats
        for forfeit in forfeits_of(ending) if ending else ():
            if not seats[forfeit.seat].program and forfeit.reason != "resigned":
                task.set_back(f"The house player {seats[forfeit.seat].name} keeps forfeiting its games.")
                return
        named = [(seat.name, version) for seat, version in zip(seats, task.line_up, strict=True)]
        row = record_game(self._hall.write_queue, self._arena, task.purpose, game, named, ending, played, task.deadline)
        task.finish()
        task.counted(row, ending, played)

    def undone(self, game: int, ending: Ending | None, why: str) -> None:
        names = " and ".join(dict.fromkeys(seat.name for seat in self.job.seats))
        if ending and ending.reason == "game_fault":
            self._task.faults += 1
            failing = f"The rules of {self.job.game} keep failing, last in game {game} of {names}"
            self._task.set_back(f"{failing}: the hall's log says why.")
        else:
            self._task.set_back(f"A game of {names} was cut short, and is played again: {why}.")

    def _house_offer(self, name: str, taken: list[OpenOffer]) -> OpenOffer | None:
        hall, terms = self._hall, self._arena.terms
        if not hall.has_house(name, terms.kind):
            raise CannotStart(f"the house player {name} is not in the hall")
        hall.offers.house_in_demand.add(key_of(name))
        return next(
            (offer for offer in hall.offers_of(Entrant(name=name, slot=0, house=name), terms) if offer not in taken),
            None,
        )
