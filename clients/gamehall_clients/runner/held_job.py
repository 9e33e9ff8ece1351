"""A job that the runner holds, with the hall's latest answer about it."""

import asyncio
from collections.abc import Callable

from gamehall_proto.arena.jobs import Job, Progress


class HeldJob:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.progress = Progress(job=job.id)
        self.outages = 0
        """How many requests for work have failed since it came."""
        self._answers = 0
        self._changed = asyncio.Event()

    def update(self, progress: Progress) -> None:
        self.progress, self._answers = progress, self._answers + 1
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    async def until_begun(self) -> None:
        await self._until(lambda: bool(self.progress.game))

    async def until_over(self) -> None:
        await self._until(lambda: self.progress.is_over)

    async def until_fresh_answer(self) -> None:
        """The next answer may be on its way already, so this waits for the one after it."""
        answers = self._answers
        await self._until(lambda: self._answers >= answers + 2 or bool(self.progress.game))

    async def _until(self, is_true: Callable[[], bool]) -> None:
        while not is_true():
            await self._changed.wait()
