"""The matchmaker's side of the database: what waits to be stored, and who waits for that.

The database is slow and may be absent, so it lives behind `Store`, in another process. One batch is under way at a
time, and whatever gathers meanwhile makes the next.
"""

import logging
from collections import OrderedDict
from collections.abc import Callable
from itertools import islice
from typing import Final, Protocol

from gamehall_bus.node import Node
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import Account, Memory, Page, Ruling, Writing

log = logging.getLogger(__name__)

MAX_RESULTS_PER_BATCH: Final = 5000
MAX_BATCH_BYTES: Final = 16 << 20
GATHER_S: Final = 0.25
"""How long results gather when nobody waits for them."""


class Store(Protocol):
    """It first calls the archive's `loaded`. While the database is out of order it calls `failed`, and keeps trying."""

    def write(self, writing: Writing) -> None:
        """Store the batch, and then call `written`."""


class Archive:
    def __init__(self, node: Node, store: Store) -> None:
        self._node = node
        self._store = store
        self.is_loaded = False
        self.trouble = ""
        """What is wrong with the database."""
        self.dropped = 0
        self.on_loaded: list[Callable[[Memory], None]] = []
        self.on_stored: Callable[[int], None] = lambda game: None
        """Called with each game that no longer needs its journals."""
        self._accounts: list[Account] = []
        self._pages: dict[tuple[int, int, int], Page] = {}
        self._rulings: dict[int, Ruling] = {}
        self._precious: OrderedDict[int, bytes] = OrderedDict()
        self._ordinary: OrderedDict[int, bytes] = OrderedDict()
        self._waiters: list[Callable[[], None]] = []
        self._under_way: tuple[list[int], list[Callable[[], None]]] | None = None
        self._wrote_at = 0.0

    @property
    def is_starting(self) -> bool:
        """The database has yet to be heard from."""
        return not (self.is_loaded or self.trouble)

    @property
    def backlog(self) -> int:
        """The results that are not stored yet."""
        return self._waiting + (len(self._under_way[0]) if self._under_way else 0)

    @property
    def _waiting(self) -> int:
        return len(self._precious) + len(self._ordinary)

    def check(self) -> None:
        """Refuse what could not be stored."""
        if self.trouble or not self.is_loaded:
            raise HallError("unavailable", "the hall's database is out of order; its log says why")

    def is_idle(self) -> bool:
        return not (self.backlog or self._pages or self._accounts or self._waiters or self._under_way)

    def add_result(self, game: int, result: bytes, *, precious: bool) -> None:
        """A full backlog drops the oldest guests' game, and a rated or tournament game only if there is none."""
        (self._precious if precious else self._ordinary)[game] = result
        if self._waiting > self._node.settings.record.max_backlog:
            if not self.dropped % 10_000:
                log.error("the backlog for the database is full, so results are being lost")
            self.dropped += 1
            self.on_stored((self._ordinary or self._precious).popitem(last=False)[0])

    def add_page(self, page: Page) -> None:
        self._pages[page.tournament, page.round, page.board] = page

    def add_ruling(self, ruling: Ruling) -> None:
        """It goes with the pages that are added in the same turn."""
        self._rulings[ruling.game] = ruling

    def add_account(self, account: Account) -> None:
        self._accounts.append(account)

    def then(self, action: Callable[[], None]) -> None:
        """Do it once every page and account added so far is stored."""
        self._waiters.append(action)

    def flush(self, *, hurry: bool = False) -> None:
        if self._under_way or not self.is_loaded or self.is_idle():
            return
        if not (hurry or self._waiters or self._pages) and self._node.now - self._wrote_at < GATHER_S:
            return
        # A batch has every page, so a game is never stored ahead of the page that counts it.
        writing = Writing(accounts=self._accounts, pages=self._pages.values(), rulings=self._rulings.values())
        games, size = [], 0
        for results in (self._precious, self._ordinary):
            for game in list(islice(results, MAX_RESULTS_PER_BATCH)):
                if size < MAX_BATCH_BYTES:
                    games.append(game)
                    size += len(results[game])
                    writing.results.append(results.pop(game))
        self._under_way = games, self._waiters
        self._accounts, self._pages, self._rulings, self._waiters = [], {}, {}, []
        self._wrote_at = self._node.now
        self._store.write(writing)

    def loaded(self, memory: Memory) -> None:
        """A store that starts again loads again, but by then the matchmaker knows better than it."""
        if not self._under_way:
            self._recover()
        if not self.is_loaded:
            self.is_loaded = True
            for listener in self.on_loaded:
                listener(memory)

    def written(self) -> None:
        assert self._under_way
        (games, waiters), self._under_way = self._under_way, None
        self._recover()
        for game in games:
            self.on_stored(game)
        for action in waiters:
            action()

    def failed(self, cause: str) -> None:
        if cause != self.trouble:
            log.error("the database is out of order, so results wait in memory: %s", cause)
        self.trouble = cause

    def _recover(self) -> None:
        if self.trouble:
            log.info("the database works again")
            self.trouble = ""
