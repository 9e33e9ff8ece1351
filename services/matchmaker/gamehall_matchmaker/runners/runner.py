"""What the hall knows of one runner, and of each job that it holds."""

from collections import OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.runners.seat_logins import JobLogin
from gamehall_matchmaker.runners.work import GameWork, Work
from gamehall_proto.arena.jobs import Assignment, GameJob, Job, JobProgram, Played, Progress
from gamehall_proto.endings import describe, forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.queries.runners import MAX_SLOTS, AskForWork
from gamehall_proto.tournament import Head

CANNOT_RUN_S: Final = 600
"""How long a runner is believed that it cannot run a version. Its machine may get the compiler meanwhile."""
MAX_CANNOT_RUN: Final = 10_000
FIRST_REST_S: Final = 0.25
MAX_REST_S: Final = 30
"""A runner that gives back job after job gets each later than the last."""


class ProgramId(NamedTuple):
    """A version in an arena, or a player of a match, as a job names them."""

    arena: int
    match: int
    version: int


@dataclass(eq=False)
class HeldJob:
    work: Work
    job: Job
    """The work's own, with its id and its seats' tokens."""
    runner: "Runner"
    due_at: float
    """When it is taken back, even from a runner that is alive."""
    seats: dict[int, JobLogin]
    """Those of a game's programs."""
    game: int = 0
    ending: Ending | None = None
    left_early: list[int] = field(default_factory=list)
    """The seats whose programs left as the game was being opened, which made it void."""
    played: Played | None = None
    """A report that cannot be judged yet."""
    reported_at: float = 0
    reporter: Asker | None = None
    runner_was_silent: bool = False
    """Then a program that fell silent may be blameless."""
    gateway_was_lost: bool = False
    """Then a program that did not come may be. Once a game has begun, its ending tells whom the hall lost."""
    is_done: bool = False
    """It counts, and waits only to be stored."""

    @property
    def programs(self) -> dict[int, JobProgram]:
        """By seat."""
        if isinstance(self.job, GameJob):
            return {index: seat.program for index, seat in enumerate(self.job.seats) if seat.program}
        return {0: self.job.program}

    def progress(self) -> Progress:
        if self.ending is None or not isinstance(self.job, GameJob):
            awaited = [] if self.game else [index for index, seat in self.seats.items() if not seat.is_ready()]
            return Progress(job=self.job.id, game=self.game, awaited=awaited)
        forfeits = {each.seat: each.reason for each in forfeits_of(self.ending)}
        reason = "" if self.ending.void else describe(self.ending, [seat.name for seat in self.job.seats])
        return Progress(job=self.job.id, game=self.game, is_over=True, reason=reason, forfeits=forfeits)


class Runner:
    def __init__(self, token: str, name: str) -> None:
        self.token = token
        """Its name."""
        self.name = name
        self.slots = 0
        self.match = 0
        """The only one whose games it takes, if any."""
        self.jobs: dict[int, HeldJob] = {}
        self.promised: deque[GameWork] = deque()
        """The sequels of its games, until it has slots for them."""
        self.heard_at = 0.0
        self.silent_at = 0.0
        """When it loses its jobs, unless it is heard again."""
        self.gateway = ""
        """The one that it last asked through."""
        self.revision = 1
        self.asking: tuple[Asker, AskForWork] | None = None
        """Its request for work, while that waits for news."""
        self.rests_until = 0.0
        self._rest_s = FIRST_REST_S
        self.counted: OrderedDict[int, None] = OrderedDict()
        """Its latest jobs that counted, for a report that is repeated."""
        self.cannot_run: OrderedDict[ProgramId, tuple[float, str]] = OrderedDict()
        """Until when and why, the oldest first."""

    def __str__(self) -> str:
        return f"{self.name} (token {self.token})"

    def can_run(self, arena: int, version: int) -> bool:
        return ProgramId(arena, 0, version) not in self.cannot_run

    def serves(self, match: Head) -> bool:
        return self.match == match.id or not (self.match or (match.spec.match and match.spec.match.is_local))

    def can_play(self, match: Head, players: Sequence[int]) -> bool:
        return not any(self.refusal_of(match, player) for player in players)

    def refusal_of(self, match: Head, player: int) -> str:
        """Why it cannot run the program of the player with that place in the roster, if it has said so."""
        refusal = self.cannot_run.get(ProgramId(0, match.id, player + 1))
        return refusal[1] or "it did not say" if refusal else ""

    def note_cannot_run(self, program: ProgramId, why: str, now: float) -> None:
        self.cannot_run.pop(program, None)
        self.cannot_run[program] = now + CANNOT_RUN_S, why
        self.forget_old(now)

    def forget_old(self, now: float) -> None:
        known = self.cannot_run
        while known and (len(known) > MAX_CANNOT_RUN or next(iter(known.values()))[0] <= now):
            known.popitem(last=False)

    def note_counted(self, job: int) -> None:
        self._rest_s, self.counted[job] = FIRST_REST_S, None
        if len(self.counted) > MAX_SLOTS:
            self.counted.popitem(last=False)

    def rest(self, now: float) -> None:
        if now >= self.rests_until:
            self.rests_until, self._rest_s = now + self._rest_s, min(2 * self._rest_s, MAX_REST_S)

    def answer(self) -> None:
        """Answer its request for work, if one is waiting."""
        if self.asking:
            (asker, request), self.asking = self.asking, None
            known = set(request.held)
            new = [each.job for id_, each in self.jobs.items() if not (id_ in known or each.played or each.is_done)]
            progress = [each.progress() for each in self.jobs.values()]
            asker.answer_encoded(
                Assignment(revision=self.revision, progress=progress, new=new).model_dump_json().encode()
            )
