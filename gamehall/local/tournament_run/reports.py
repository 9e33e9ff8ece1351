"""Puts the programs' reports on record, while the next games are played."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Final

from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_clients.sdk.threads import in_thread
from gamehall_proto.runs import MAX_LOG_CHARACTERS, RunReport

_MAX_UNSTORED: Final = 100
_MAX_SENT_CHARACTERS: Final = 2 * MAX_LOG_CHARACTERS
"""Of logs. A character takes up to six bytes in JSON, and a request's body has at most 1 MiB."""
_RETRY_S: Final = 0.5

log = logging.getLogger(__name__)


class Reports:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._unstored: asyncio.Queue[tuple[int, list[RunReport]]] = asyncio.Queue(_MAX_UNSTORED)

    async def add(self, game: int, reports: Iterable[RunReport]) -> None:
        for batch in _batches(reports):
            await self._unstored.put((game, batch))

    async def keep_storing(self) -> None:
        """Until cancelled."""
        while True:
            game, reports = await self._unstored.get()
            await self._store(game, reports)
            self._unstored.task_done()

    async def until_stored(self) -> None:
        await self._unstored.join()

    async def _store(self, game: int, reports: list[RunReport]) -> None:
        body = {"runs": [report.model_dump() for report in reports]}
        while True:
            try:
                await in_thread(partial(self._api.post, f"/api/games/{game}/runs", body))
                return
            except Unavailable:
                await asyncio.sleep(_RETRY_S)
            except ClientError as error:
                log.warning("The programs' reports of game %d are not on record: %s", game, error)
                return


def _batches(reports: Iterable[RunReport]) -> Iterator[list[RunReport]]:
    batch: list[RunReport] = []
    for report in reports:
        if sum(len(each.log) for each in (*batch, report)) > _MAX_SENT_CHARACTERS:
            yield batch
            batch = []
        batch.append(report)
    if batch:
        yield batch
