"""What the runners are given to do, as those who want it done see it.

A piece of work ends in exactly one call: `done`, or `undone` if it has to be handed out again. Nothing about work under
way is stored, so after a restart its source must find from the record what is still to do.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeAlias

from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_proto.arena.jobs import BuildJob, Built, Checked, ChecksJob, GameJob, Played
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.tournament import Head

CanRun: TypeAlias = Callable[[int, int], bool]
"""Whether the runner at hand can run the version with that id, in that arena."""


class Taker(Protocol):
    """A runner that has a free slot."""

    def can_run(self, arena: int, version: int) -> bool: ...

    def serves(self, match: Head) -> bool: ...

    def can_play(self, match: Head, players: Sequence[int]) -> bool: ...


class BuildWork(ABC):
    job: BuildJob

    @abstractmethod
    def done(self, built: Built) -> None:
        """Whatever it adds to the write queue is stored before the runner is answered."""

    @abstractmethod
    def undone(self, why: str) -> None:
        """Anybody may read `why`."""


class ChecksWork(ABC):
    job: ChecksJob

    @abstractmethod
    def done(self, checked: Checked) -> None: ...

    @abstractmethod
    def undone(self, why: str) -> None: ...


class GameWork(ABC):
    job: GameJob
    sequel: "GameWork | None" = None
    """The runner that gets this game gets that one next. It is `undone` if the runner goes first."""

    @abstractmethod
    def start(self, offers: Mapping[int, OpenOffer]) -> int:
        """Start the game, and return its number. With 0 it is asked again in a later turn.

        `offers` has one for each program, by seat, and under the seat's name. Raises `CannotStart`.
        """

    @abstractmethod
    def done(self, game: int, ending: Ending | None, played: Played) -> None:
        """The game was fair, and neither void nor cut short by the hall. Without an ending, some programs were absent.

        `game` is then a number that no game has.
        """

    @abstractmethod
    def undone(self, game: int, ending: Ending | None, why: str) -> None:
        """`game` is 0 if none began, and one that is live is being called off. `ending` tells of failing rules."""


class CannotStart(Exception):
    """The game is no longer wanted, or the program of that seat could not be told of it. The text says why."""

    def __init__(self, why: str, seat: int | None = None) -> None:
        super().__init__(why)
        self.seat = seat
        """If there is one, the work is `done` with that seat absent. Otherwise it is `undone`."""


Work: TypeAlias = BuildWork | ChecksWork | GameWork


class WorkSource(Protocol):
    def next_work(self, runner: Taker) -> Work | None:
        """It is asked in every turn in which a runner has a free slot, so it must be quick to say that it has none."""
