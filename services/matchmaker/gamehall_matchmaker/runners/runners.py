"""The runners that are connected: hands them work from its sources, and takes it back from those that fall silent."""

import logging
import math
from collections import deque
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.jobs import Jobs
from gamehall_matchmaker.runners.runner import ProgramId, Runner
from gamehall_matchmaker.runners.seat_logins import SeatLogins
from gamehall_matchmaker.runners.tokens import RunnerTokens
from gamehall_matchmaker.runners.work import GameWork, Work, WorkSource
from gamehall_proto.errors import HallError
from gamehall_proto.queries.runners import ANSWER_WITHIN_S, AskForWork
from gamehall_proto.tournament import Head

log = logging.getLogger(__name__)

MAX_RUNNERS: Final = 500
MAX_JOBS: Final = 5000
JOBS_PER_TURN: Final = 32
OUT_OF_TOUCH_S: Final = 3 * ANSWER_WITHIN_S
"""After so long a silence, a runner's programs may have been silent through no fault of their own."""
CHECK_TOKEN_FILE_S: Final = 5
RETURNS_WITHIN_S: Final = 300
"""For so long, a runner that has gone is taken to be restarting."""


class Runners:
    def __init__(
        self,
        node: Node,
        write_queue: WriteQueue,
        directory: Directory,
        availability: Availability,
        tokens: RunnerTokens,
        seat_logins: SeatLogins,
        jobs: Jobs,
    ) -> None:
        self._node = node
        self._write_queue = write_queue
        self._directory = directory
        self._availability = availability
        self._tokens = tokens
        self._seat_logins = seat_logins
        self.jobs = jobs
        self.connected: dict[tuple[str, str], Runner] = {}
        """By the names of its token and of itself."""
        self._sources: deque[WorkSource] = deque()
        """The next to be asked is first."""
        self._match_sources: deque[WorkSource] = deque()
        self._check_token_file_at = 0.0
        self._expected_until = -math.inf

    # For the sources of work

    def add_source(self, source: WorkSource, *, has_matches: bool = False) -> None:
        self._sources.append(source)
        if has_matches:
            self._match_sources.append(source)

    def take_back(self, work: Work) -> None:
        """If a runner holds it, it is `undone` before this returns. One that was only promised is just forgotten."""
        for runner in self.connected.values():
            if isinstance(work, GameWork) and work in runner.promised:
                runner.promised.remove(work)
        if held := next((held for held in self.jobs.held.values() if held.work is work), None):
            self.jobs.undo(held, "it was no longer wanted")

    @property
    def count(self) -> int:
        """Of the runners that take any job."""
        return len(self._general)

    def for_match(self, match: Head) -> list[Runner]:
        return [runner for runner in self.connected.values() if runner.slots and runner.serves(match)]

    @property
    def _general(self) -> list[Runner]:
        return [runner for runner in self.connected.values() if runner.slots and not runner.match]

    def nobody_can_run(self, arena: int, version: int) -> str:
        """Why not, in a runner's words, if there are runners and each has given that version back. Otherwise empty."""
        refusals = [runner.cannot_run.get(ProgramId(arena, 0, version)) for runner in self._general]
        if refusals and all(refusals):
            return max(filter(None, refusals))[1] or "no runner can run it"
        return ""

    @property
    def may_return(self) -> bool:
        """Whether a runner has lately gone, or the matchmaker has lately restarted."""
        return self._node.now < self._expected_until

    def expect_return(self) -> None:
        self._expected_until = self._node.now + RETURNS_WITHIN_S

    def refused_versions(self, arena: int) -> set[int]:
        """The ids of those that some runner cannot run."""
        return {each.version for runner in self.connected.values() for each in runner.cannot_run if each.arena == arena}

    def ensure_local_token(self) -> None:
        self._tokens.ensure_local()

    # For the matchmaker

    def ask(self, asker: Asker, request: AskForWork) -> None:
        """It is answered at the end of the first turn that has news for it."""
        key, now = (asker.runner_token, request.runner), self._node.now
        if (runner := self.connected.get(key)) is None:
            if len(self.connected) >= MAX_RUNNERS:
                raise HallError("too_many_requests", f"a hall has at most {MAX_RUNNERS} runners")
            runner = self.connected[key] = Runner(*key)
            runner.revision += request.revision
            if request.slots:
                log.info("%s joined", runner)
        runner.answer()
        runner.asking, runner.slots, runner.gateway = (asker, request), request.slots, asker.gateway
        runner.match = request.match
        runner.heard_at, runner.silent_at = now, now + self._node.settings.runners.silence_s

    def lose_gateway(self, gateway: str) -> None:
        """Runners that asked through it get their whole time to find another."""
        self.jobs.note_gateway_outage()
        for runner in self.connected.values():
            if runner.gateway == gateway:
                runner.gateway, runner.asking = "", None
                runner.silent_at = self._node.now + self._node.settings.runners.silence_s

    def dismiss_all_with(self, token: str) -> None:
        for runner in [runner for runner in self.connected.values() if runner.token == token]:
            if runner.asking:
                runner.asking[0].refuse(HallError("bad_token", "this runner's token has been revoked"))
            log.info("%s is dismissed: its token is revoked", runner)
            self._remove(runner)

    def is_idle(self) -> bool:
        return not self.jobs.held and self._seat_logins.is_idle()

    def tick(self) -> None:
        now = self._node.now
        for runner in list(self.connected.values()):
            runner.forget_old(now)
            if now >= runner.silent_at:
                log.warning("%s has fallen silent; jobs taken back: %d", runner, len(runner.jobs))
                self._remove(runner)
            elif now - runner.heard_at >= OUT_OF_TOUCH_S:
                for held in runner.jobs.values():
                    held.runner_was_silent |= held.played is None
        self.jobs.tick()
        if self._tokens.has_local and now >= self._check_token_file_at:
            self._check_token_file_at = now + CHECK_TOKEN_FILE_S
            self._tokens.ensure_local()

    def flush(self, *, is_stopping: bool) -> None:
        if self.connected:
            self.jobs.advance()
            if not is_stopping and self._hand_out():
                self.jobs.advance()
            self._answer()
        self._seat_logins.kick_unwanted()

    def _hand_out(self) -> bool:
        """Returns whether any job was. The runner with the most free slots is served first."""
        node, given = self._node, 0
        free = [
            runner
            for runner in self.connected.values()
            if runner.asking and len(runner.jobs) < runner.slots and node.now >= runner.rests_until
        ]
        if not free or self._directory.why_closed() or self._write_queue.trouble or self._availability.outage():
            return False
        while free and given < JOBS_PER_TURN and len(self.jobs.held) < MAX_JOBS:
            runner = max(free, key=lambda runner: runner.slots - len(runner.jobs))
            if (work := self._next_work(runner)) is not None:
                self.jobs.give(runner, work)
                given += 1
            if work is None or len(runner.jobs) >= runner.slots:
                free.remove(runner)
            if work is None and not (runner.cannot_run or runner.match):
                free = [each for each in free if each.match or each.promised]
        if given == JOBS_PER_TURN:
            node.wake_at = node.now
        return given > 0

    def _next_work(self, runner: Runner) -> Work | None:
        if runner.promised:
            return runner.promised.popleft()
        sources = self._match_sources if runner.match else self._sources
        for _ in range(len(sources)):
            sources.rotate(-1)
            if (work := sources[-1].next_work(runner)) is not None:
                return work
        return None

    def _answer(self) -> None:
        node = self._node
        for runner in list(self.connected.values()):
            answer_at = runner.heard_at + ANSWER_WITHIN_S
            if not (runner.slots or runner.jobs):
                runner.answer()
                log.info("%s left", runner)
                self._remove(runner)
            elif runner.asking and (runner.asking[1].revision != runner.revision or node.now >= answer_at):
                runner.answer()
            elif runner.asking:
                node.wake_at = min(node.wake_at, answer_at)

    def _remove(self, runner: Runner) -> None:
        del self.connected[runner.token, runner.name]
        self.expect_return()
        for held in list(runner.jobs.values()):
            self.jobs.undo(held, "its runner has gone")
        while runner.promised:
            runner.promised.popleft().undone(0, None, "its runner has gone")
