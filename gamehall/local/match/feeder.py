"""Keeps a match going in its hall: it sends the openings and programs, shows the progress and writes the games."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

from gamehall.local.match.beside import beside
from gamehall.local.match.bookmark import Bookmark
from gamehall.local.match.games_file import GamesFile
from gamehall.local.match.hall_match import HallMatch
from gamehall.local.match.plan import Plan
from gamehall_clients import ClientError
from gamehall_clients.match.live import showing_match
from gamehall_clients.sdk.threads import in_thread
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.queries.matches import MAX_OPENINGS_AT_ONCE

_REST_S: Final = 0.25
"""Between two feeds. Asking after every game would take more from fast games than they take themselves."""
_LEAVE_S: Final = 10
"""What an interrupted command does not get done in this time, the next one does."""
_MAX_FAILED_SENDINGS: Final = 3

log = logging.getLogger(__name__)


class Feeder:
    def __init__(self, match: HallMatch, plan: Plan, bookmark: Bookmark, progress: MatchProgress) -> None:
        self._match, self._plan = match, plan
        self._opening = plan.openings_by_number(bookmark.seed)
        self._file = plan.games_file and GamesFile(plan.games_file, bookmark, match.export)
        self._has_news = asyncio.Event()
        self._failed_sendings = 0
        self.progress = progress

    @property
    def is_over(self) -> bool:
        return self.progress.status in ("finished", "cancelled")

    async def play(self) -> None:
        """Until the match is over and its games are written. If this ends in any other way, it pauses the match."""
        try:
            with showing_match(self._plan.names, self._plan.terms, self._plan.spec.game) as show:
                await beside(self._feed_to_the_end(show), self._keep_writing())
            await self._write()
        except BaseException:
            await self._leave()
            raise

    async def _feed_to_the_end(self, show: Callable[[MatchProgress], None]) -> None:
        if self.progress.status in ("open", "paused"):
            await in_thread(self._match.start if self.progress.status == "open" else self._match.resume)
        while not self.is_over:
            before = self.progress
            self.progress = await in_thread(self._feed)
            if self.progress.status == "paused":
                raise ClientError(self.progress.waiting_for or "the match was paused in the hall")
            show(self.progress)
            self._has_news.set()
            if self._can_rest(before):
                await asyncio.sleep(_REST_S)

    def _feed(self) -> MatchProgress:
        progress = self.progress
        for digest in progress.programs_wanted:
            self._send(digest)
        numbers = range(progress.next_opening, progress.next_opening + progress.openings_wanted)
        openings = [self._opening(number) for number in numbers[:MAX_OPENINGS_AT_ONCE]]
        return self._match.feed(progress.next_opening, openings, progress.revision)

    def _send(self, digest: str) -> None:
        """A hall that has restarted meanwhile asks for the whole program again."""
        if digest not in self._plan.archives:
            raise ClientError("the hall asks for a program that is not in this match")
        try:
            self._match.send(self._plan.archives[digest])
        except ClientError:
            self._failed_sendings += 1
            if self._failed_sendings >= _MAX_FAILED_SENDINGS:
                raise

    def _can_rest(self, before: MatchProgress) -> bool:
        """Not if the hall would run short of openings, or the last pair would end meanwhile."""
        now = self.progress
        pairs_left = len(now.tally.meetings) * self._plan.terms.games // 2 - now.tally.pairs
        needs_openings = now.openings_wanted > now.next_opening - now.tally.pairs // len(now.tally.meetings)
        return not (self.is_over or needs_openings) and pairs_left > now.tally.pairs - before.tally.pairs + 1

    async def _keep_writing(self) -> None:
        """Beside the feeding, so that no game waits for the file."""
        written = 0
        while await self._has_news.wait():
            self._has_news.clear()
            if (pairs := self.progress.tally.pairs) > written:
                await self._write()
                written = pairs

    async def _write(self) -> None:
        if self._file:
            await in_thread(partial(self._file.catch_up, self.progress.tally.pairs))

    async def _leave(self) -> None:
        try:
            async with asyncio.timeout(_LEAVE_S):
                with suppress(ClientError):  # It may be paused or over already.
                    await in_thread(self._match.pause)
                with suppress(ClientError):
                    self.progress = await in_thread(self._match.feed)
                    await self._write()
        except TimeoutError:
            log.warning("The hall is slow to answer, so the result and the file of games may lag behind it.")
