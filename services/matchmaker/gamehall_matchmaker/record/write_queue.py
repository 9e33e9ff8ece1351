"""The matchmaker's side of the database: what waits to be stored, and who waits for that.

The database is slow and may be absent, so it lives behind `Store`, in another process. One batch is under way at a
time, and whatever gathers meanwhile makes the next. Results that the database cannot take go to the spool, a folder
that the store empties before each batch. A result stays here until it is in one or the other.
"""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Protocol

from gamehall_bus.node import Node
from gamehall_bus.spool import MAX_RESULTS_PER_FILE
from gamehall_matchmaker.record.rated import PairsAtLimit
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import (
    Account,
    ArenaFile,
    ArenaGame,
    ArenaPage,
    MatchProgramPart,
    Memory,
    Page,
    ProfileChange,
    ProgramRun,
    Ruling,
    RunnerToken,
    Writing,
)

log = logging.getLogger(__name__)

MAX_BATCH_BYTES: Final = 16 << 20
"""A batch takes no more results once it has so many bytes of them, and no more turns once it has as many of files."""
MAX_WAITING_FILE_BYTES: Final = 128 << 20
GATHER_S: Final = 0.25
"""How long results gather when nobody waits for them."""
SPOOL_EVERY_S: Final = 2


class Store(Protocol):
    """It first calls the queue's `loaded`. While the database is out of order it calls `failed`, and keeps trying."""

    def write(self, writing: Writing) -> None:
        """Store what is in the spool and the batch, and then call `written`."""

    def spool(self, results: list[bytes]) -> None:
        """Write them to disk, and then call `spooled` or `spool_failed`."""


@dataclass(slots=True)
class _Gathered:
    """A batch but for its results."""

    writing: Writing
    waiters: list[Callable[[], None]]
    file_bytes: int


@dataclass(slots=True)
class _Batch:
    games: list[int]
    waiters: list[Callable[[], None]]
    from_spool: int
    """How many results were in the spool when it left."""


class WriteQueue:
    def __init__(
        self, node: Node, store: Store, *, on_loaded: Callable[[Memory], None], on_stored: Callable[[list[int]], None]
    ) -> None:
        """`on_stored` is called with the games that no node need keep any more."""
        self._node = node
        self._store = store
        self._on_loaded = on_loaded
        self._on_stored = on_stored
        self.is_loaded = False
        self.trouble = ""
        """What is wrong with the database."""
        self.spool_trouble = ""
        self.refused = 0
        """The rows that the database would not take."""
        self.at_limit = PairsAtLimit()
        self.results: dict[int, bytes] = {}
        """Those that are neither in the database nor in the spool, oldest first."""
        self._accounts: list[Account] = []
        self._rows = Writing()
        """Those of the next batch that no later one replaces here."""
        self._arena_pages: dict[tuple[int, str, int], ArenaPage] = {}
        self._pages: dict[tuple[int, int, int], Page] = {}
        self._rulings: dict[int, Ruling] = {}
        self._waiters: list[Callable[[], None]] = []
        self._file_bytes = 0
        """Of those in `_rows`."""
        self._gathered: deque[_Gathered] = deque()
        """The batches that were full before they could leave."""
        self._under_way: _Batch | None = None
        self._spooling: list[int] = []
        self._in_spool = 0
        self._write_at = self._spool_at = 0.0

    @property
    def is_starting(self) -> bool:
        """The database has yet to be heard from."""
        return not (self.is_loaded or self.trouble)

    @property
    def backlog(self) -> int:
        """The results that are not in the database yet."""
        return len(self.results) + self._in_spool

    @property
    def is_full(self) -> bool:
        """No result is ever dropped, so no more games may start."""
        return len(self.results) >= self._node.settings.record.max_backlog

    @property
    def _is_urgent(self) -> bool:
        return bool(self._pages or self._arena_pages or self._waiters or self._gathered)

    def check(self) -> None:
        """Refuse what could not be stored."""
        if self.trouble or not self.is_loaded:
            raise HallError("unavailable", "the hall's database is out of order; its log says why")

    def check_room_for_files(self) -> None:
        """Refuse a submission while too many others wait to be stored."""
        self.check()
        if self._file_bytes + sum(each.file_bytes for each in self._gathered) >= MAX_WAITING_FILE_BYTES:
            raise HallError("too_many_requests", "the hall is busy storing other submissions; try again soon")

    def is_idle(self) -> bool:
        return not (self.backlog or self._is_urgent or self._accounts or self._under_way)

    def has_done_what_it_can(self) -> bool:
        return self.is_idle() or bool(self.trouble and (self.spool_trouble or not self.results))

    def add_result(self, game: int, result: bytes) -> None:
        self.results[game] = result

    def add_page(self, page: Page) -> None:
        self._pages[page.tournament, page.round, page.board] = page

    def add_ruling(self, ruling: Ruling) -> None:
        """It goes with the pages that are added in the same turn."""
        self._rulings[ruling.game] = ruling

    def add_account(self, account: Account) -> None:
        self._accounts.append(account)

    def add_profile(self, change: ProfileChange) -> None:
        """It is stored with the next batch, so wait for that with `then`."""
        self._rows.profiles.append(change)

    def add_run(self, run: ProgramRun) -> None:
        """It is stored with the next batch, so wait for that with `then`."""
        self._rows.runs.append(run)

    def add_arena_page(self, page: ArenaPage) -> None:
        self._arena_pages[page.arena, page.kind, page.number] = page

    def add_arena_file(self, file: ArenaFile) -> None:
        """It goes with the pages that are added in the same turn."""
        self._rows.arena_files.append(file)
        self._file_bytes += sum(map(len, file.parts))

    def add_match_program(self, part: MatchProgramPart) -> None:
        """It is stored with the next batch, so wait for that with `then`."""
        self._rows.match_programs.append(part)
        self._file_bytes += len(part.data)

    def add_arena_game(self, game: ArenaGame) -> None:
        """It is stored with the next batch, so wait for that with `then`."""
        self._rows.arena_games.append(game)

    def add_runner_token(self, token: RunnerToken) -> None:
        """It is stored with the next batch, so wait for that with `then`."""
        self._rows.runner_tokens.append(token)

    def then(self, action: Callable[[], None]) -> None:
        """Do it once all that was added so far, but for results, is stored."""
        self._waiters.append(action)

    def flush(self, *, hurry: bool = False) -> None:
        now = self._node.now
        if self._file_bytes >= MAX_BATCH_BYTES:
            self._gathered.append(self._gather())
        if not self._under_way and self.is_loaded and not self.is_idle():
            if hurry or self._is_urgent or now >= self._write_at:
                self._write()
        elif self.results and not self._spooling and (self.trouble or self.is_full):
            is_urgent = hurry or self.is_full or len(self.results) >= MAX_RESULTS_PER_FILE
            if now >= self._spool_at or (is_urgent and not self.spool_trouble):
                self._spooling, self._spool_at = self._oldest(), now + SPOOL_EVERY_S
                self._store.spool([self.results[game] for game in self._spooling])

    def loaded(self, memory: Memory) -> None:
        """A store that starts again loads again, but by then the matchmaker knows better than it."""
        if not self._under_way:
            self._recover()
        if not self.is_loaded:
            self.is_loaded = True
            self._on_loaded(memory)

    def written(self) -> None:
        assert self._under_way
        batch, self._under_way = self._under_way, None
        self._in_spool -= batch.from_spool
        self._recover()
        self._forget(batch.games)
        for action in batch.waiters:
            action()

    def failed(self, cause: str) -> None:
        if cause != self.trouble:
            log.error("the database is out of order, so results wait on disk: %s", cause)
        self.trouble = cause

    def spooled(self) -> None:
        games, self._spooling, self.spool_trouble = self._spooling, [], ""
        self._in_spool += len(games)
        self._forget(games)

    def spool_failed(self, cause: str) -> None:
        if cause != self.spool_trouble:
            log.error("results cannot be written to disk either, so they wait in memory: %s", cause)
        self._spooling, self.spool_trouble = [], cause

    def _write(self) -> None:
        gathered, games = self._gathered.popleft() if self._gathered else self._gather(), self._oldest()
        gathered.writing.results.extend(self.results[game] for game in games)
        self._under_way = _Batch(games, gathered.waiters, self._in_spool)
        self._write_at = self._node.now + GATHER_S
        self._store.write(gathered.writing)

    def _gather(self) -> _Gathered:
        """Take all that has been added, but for results."""
        writing, self._rows = self._rows, Writing()
        writing.accounts.extend(self._accounts)
        writing.pages.extend(self._pages.values())
        writing.rulings.extend(self._rulings.values())
        writing.arena_pages.extend(self._arena_pages.values())
        gathered = _Gathered(writing, self._waiters, self._file_bytes)
        self._accounts, self._pages, self._arena_pages, self._rulings, self._waiters = [], {}, {}, {}, []
        self._file_bytes = 0
        return gathered

    def _oldest(self) -> list[int]:
        """As many as make one batch."""
        games: list[int] = []
        size = 0
        for game, result in self.results.items():
            if size >= MAX_BATCH_BYTES or len(games) == MAX_RESULTS_PER_FILE:
                break
            games.append(game)
            size += len(result)
        return games

    def _forget(self, games: list[int]) -> None:
        self._on_stored([game for game in games if self.results.pop(game, None) is not None])

    def _recover(self) -> None:
        self.spool_trouble = ""
        if self.trouble:
            log.info("the database works again")
            self.trouble = ""
