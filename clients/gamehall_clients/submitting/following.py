"""Waits for a version's build, trial, checks and games. Each function raises `ClientError`."""

import time
from collections.abc import Callable
from functools import partial
from typing import Final

from pydantic import BaseModel

from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.submitting.asking import Tell, patiently, tell_nobody
from gamehall_proto.arena.views import OwnReport, OwnVersionReport
from gamehall_proto.runs import RunReport

FIRST_PAUSE_S: Final = 0.1
LONGEST_PAUSE_S: Final = 2
_PAUSE_GROWTH: Final = 1.2
_GAMES_PER_LINE: Final = 20
_STAGES: Final = {"waiting": "Waiting.", "building": "Building.", "trial": "Playing a trial game."}


class _BuildLog(BaseModel):
    log: str


class _OwnRun(BaseModel):
    run: RunReport | None


class Following:
    """`report` is the hall's latest."""

    def __init__(self, api: Api, arena: int, name: str, version: int, tell: Tell = tell_nobody) -> None:
        self._api, self._tell = api, tell
        self._path, self._name, self._number = f"/api/arenas/{arena}", name, version
        self.report = self._ask_report()

    @property
    def version(self) -> OwnVersionReport:
        for each in self.report.versions:
            if each.version == self._number:
                return each
        raise ClientError(f"the hall has no version {self._number} of {self._name}")

    @property
    def stands(self) -> bool:
        return self.report.row.version == self._number and not self.report.withdrawn

    def wait_for_verdict(self) -> None:
        """Until it is accepted or has failed."""
        self._wait(lambda: _STAGES.get(self.version.status, ""))

    def wait_for_checks(self) -> None:
        self._wait(lambda: "Running its checks." if self.stands and self._lacks_checks() else "")

    def wait_for_games(self) -> None:
        """Until it has had all its games, or stands no more."""
        self._wait(lambda: self._games_so_far() if self.stands and self.report.row.is_provisional else "")

    def own_words(self) -> str:
        """What a version that failed has printed, in its trial or else in its build."""
        if game := self.version.trial_game:
            run = patiently(self._api, self._request("run", game=game), _OwnRun, self._tell).run
            return run.log if run else ""
        if self.version.has_build_log:
            return patiently(self._api, self._request("build-log", version=self._number), _BuildLog, self._tell).log
        return ""

    def _wait(self, stage: Callable[[], str]) -> None:
        told, pause_s = "", FIRST_PAUSE_S
        while line := stage():
            if (line := f"{line} {self.report.waiting_for}".strip()) != told:
                self._tell(told := line)
            time.sleep(pause_s)
            pause_s = min(pause_s * _PAUSE_GROWTH, LONGEST_PAUSE_S)
            self.report = self._ask_report()

    def _lacks_checks(self) -> bool:
        return self.version.checks is None and bool(self.report.checks)

    def _games_so_far(self) -> str:
        games = self.version.games - self.version.games % _GAMES_PER_LINE
        return f"It has played {games} games." if games else "Playing on the ladder."

    def _ask_report(self) -> OwnReport:
        return patiently(self._api, self._request("own"), OwnReport, self._tell)

    def _request(self, what: str, **query: int) -> Callable[[], object]:
        return partial(self._api.get, f"{self._path}/{what}", name=self._name, **query)
