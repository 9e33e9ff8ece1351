"""All the work of one arena."""

from collections.abc import Iterator
from itertools import chain

from gamehall_matchmaker.arenas.pages import DISQUALIFIED, Challenge, Entrant, Version
from gamehall_matchmaker.arenas.ratings import Ratings
from gamehall_matchmaker.arenas.work.admissions import Admissions
from gamehall_matchmaker.arenas.work.challenges import ChallengeGame
from gamehall_matchmaker.arenas.work.checks import ChecksTask
from gamehall_matchmaker.arenas.work.ladder_games import LadderGames
from gamehall_matchmaker.arenas.work.tasks import Context, Task, TaskQueues


class Scheduler:
    def __init__(self, context: Context, results: bytes) -> None:
        """`results` are those of its rated games so far."""
        self.context = context
        self.arena = context.arena
        self.ratings = Ratings(context.hall.node, context.arena, results)
        self.admissions = Admissions(context, self.ratings, on_accepted=self.add_checks)
        self.checks: TaskQueues[ChecksTask] = TaskQueues(one_at_a_time=True)
        self.challenges: TaskQueues[ChallengeGame] = TaskQueues(one_at_a_time=False)
        self.ladder_games = LadderGames(context, self.ratings)
        self.problem = ""
        """Why the hall can no longer play its game."""

    def resume(self, entrant: Entrant) -> None:
        """Find from its pages what was left to do for an entrant."""
        for version in self.arena.versions_of(entrant):
            if version.is_waiting:
                self.admissions.add(version)
            elif version.lacks_runner:
                self.admissions.add_retry(version)
            elif version.status == "accepted" and version.checks is None and entrant.kind != "house":
                self.add_checks(version)
        for challenge in entrant.challenges:
            self.add_challenge(entrant, challenge)

    def add_checks(self, version: Version) -> None:
        self.checks.add(version.entrant, task := ChecksTask(self.context, version))
        task.drop_unless_wanted()

    def add_challenge(self, challenger: Entrant, challenge: Challenge) -> None:
        for index in challenge.unplayed:
            self.challenges.add(challenger.id, ChallengeGame(self.context, challenger, challenge, index))

    def _tasks(self) -> Iterator[Task]:
        return chain(
            self.admissions.queues, self.admissions.retries, self.checks, self.challenges, self.ladder_games.queues
        )

    def withdraw(self, entrant: Entrant) -> None:
        self.arena.set_withdrawn(entrant, True)
        self._drop_work_of(entrant)

    def set_disqualified(self, version: Version, disqualified: bool, note: str) -> None:
        self.arena.set_disqualified(version, disqualified, note)
        if disqualified:
            self._drop_work_of(self.arena.owner(version))
        elif version.problem == DISQUALIFIED and version.has_source:
            self.arena.try_again(version)
            self.admissions.add(version)
        elif version.lacks_runner:
            self.admissions.add_retry(version)

    def _drop_work_of(self, entrant: Entrant) -> None:
        for task in [task for task in self._tasks() if entrant.id in task.entrants]:
            task.drop_unless_wanted()

    @property
    def is_held(self) -> bool:
        return self.arena.head.is_paused or bool(self.problem)

    @property
    def is_settled(self) -> bool:
        self.ladder_games.follow_arena()
        return not self.arena.waiting and self.ratings.ladder.is_settled
