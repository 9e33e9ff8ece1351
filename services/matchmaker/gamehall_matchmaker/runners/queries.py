"""Answers what runners ask, and what an operator asks about them."""

import logging
from dataclasses import dataclass

from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.record.reader_client import ReaderClient
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.runner import Runner
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.tokens import RunnerTokens
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import ReadArenaFile
from gamehall_proto.queries.matches import ReadMatchProgram
from gamehall_proto.queries.runners import (
    AddRunnerToken,
    AskForWork,
    FromRunner,
    GetJobSource,
    ListRunners,
    ReportJob,
    RevokeRunnerToken,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunnerQueries:
    write_queue: WriteQueue
    reader: ReaderClient
    tokens: RunnerTokens
    runners: Runners

    def work(self, asker: Asker, request: AskForWork) -> Json:
        self.runners.ask(asker, request)
        return LATER

    def report(self, asker: Asker, request: ReportJob) -> Json:
        runner = self._runner(asker, request)
        if not (runner and (held := runner.jobs.get(request.job))):
            return {"counted": runner is not None and request.job in runner.counted}
        self.runners.jobs.report(held, asker, request.outcome)
        return LATER

    def source(self, asker: Asker, request: GetJobSource) -> Json:
        runner = self._runner(asker, request)
        if not (runner and (held := runner.jobs.get(request.job))):
            raise HallError("not_found", f"this runner does not hold job {request.job}")
        if not (program := next((each for each in held.programs.values() if each.version == request.version), None)):
            raise HallError("forbidden", f"job {request.job} has no version {request.version}")
        if match := held.job.match:
            return self.reader.ask(asker, ReadMatchProgram(tournament=match, digest=program.digest, part=request.part))
        file = ReadArenaFile(arena=held.job.arena, version=request.version, kind="source", part=request.part)
        return self.reader.ask(asker, file)

    def show(self, _asker: Asker, _request: ListRunners) -> Json:
        by_token: dict[str, list[Json]] = {name: [] for name in self.tokens.names()}
        for (token, name), runner in sorted(self.runners.connected.items()):
            by_token[token].append({"runner": name, "slots": runner.slots, "jobs": len(runner.jobs)})
        return {"tokens": [{"name": name, "runners": runners} for name, runners in by_token.items()]}

    def add_token(self, asker: Asker, request: AddRunnerToken) -> Json:
        self.tokens.add(request.name, request.hash)
        log.info("runners can work under the token %s", request.name)
        return self._once_stored(asker, request.name)

    def revoke_token(self, asker: Asker, request: RevokeRunnerToken) -> Json:
        name = self.tokens.revoke(request.name)
        log.info("the runners' token %s is revoked", name)
        self.runners.dismiss_all_with(name)
        return self._once_stored(asker, name)

    def _once_stored(self, asker: Asker, name: str) -> Json:
        self.write_queue.then(lambda: asker.answer({"name": name}))
        return LATER

    def _runner(self, asker: Asker, request: FromRunner) -> Runner | None:
        return self.runners.connected.get((asker.runner_token, request.runner))
