"""Lists plug-in games' moves in a worker process, for which the referee never waits.

Any spectator can ask for a move list. So the copies that are played for the lists share neither time nor memory with
the games themselves. The lists take turns at the worker, one request at a time. If it dies, the list that it was
working on goes on without notation, and the next worker learns each list again from its journal.
"""

import itertools
import logging
import weakref
from collections.abc import Sequence
from typing import Final

from pydantic_core import from_json

from gamehall_bus.config.settings import Settings
from gamehall_games.catalog import is_built_in
from gamehall_games.game import Json
from gamehall_games.move_list import NotedMove
from gamehall_proto.journal_pb2 import Opening
from gamehall_referee import notation_worker
from gamehall_referee.noted_moves import Lister, ListerHere
from gamehall_referee.worker import Worker

log = logging.getLogger(__name__)

ENTRIES_PER_REQUEST: Final = 64
CALLS_PER_ENTRY: Final = 3
"""For the notation, the number and the move itself."""
MAX_FAILURES: Final = 2
"""The second is not the notation's, so the list ends there."""


class NotationHost:
    """Starts no process until a plug-in's moves are wanted."""

    def __init__(self, settings: Settings) -> None:
        self._timeout_s = CALLS_PER_ENTRY * settings.plug_in_timeout_s
        self._worker: Worker | None = None
        self._waiting: weakref.WeakKeyDictionary[_ListerInWorker, None] = weakref.WeakKeyDictionary()
        """With the next to be served first."""
        self._served: _ListerInWorker | None = None
        """The one whose request the worker has."""
        self._keys = itertools.count()
        self._finished: list[int] = []

    def lister(self, entries: Sequence[bytes]) -> Lister:
        if is_built_in(Opening.FromString(entries[0]).kind):
            return ListerHere(entries)
        lister = _ListerInWorker(self, next(self._keys), entries)
        weakref.finalize(lister, self._finished.append, lister.key)
        return lister

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = self._served = None

    def serve(self, lister: "_ListerInWorker") -> None:
        """Queue its request. Take the worker's answer if that has come, and send the next request."""
        self._waiting[lister] = None
        try:
            if self._served and self._worker and self._worker.answers.poll(0):
                self._served.receive(from_json(self._worker.connection.recv_bytes()))
                self._served = None
            while self._waiting and not self._served:
                del self._waiting[first := next(iter(self._waiting))]
                if first.lacks_moves():
                    self._ask(first)
        except (EOFError, OSError):
            assert self._served
            self._served.failures += 1
            game = Opening.FromString(self._served.entries[0]).game
            log.error("the code of game %d hung or crashed while its moves were listed", game, extra={"games": [game]})
            self.close()

    def _ask(self, lister: "_ListerInWorker") -> None:
        if self._worker and self._worker.process.poll() is not None:
            self.close()
        self._served = lister
        worker = self._worker = self._worker or Worker(notation_worker)
        finished = [key for _ in range(len(self._finished)) if (key := self._finished.pop()) in worker.games]
        worker.games.difference_update(finished)
        if lister.key in worker.games:
            end = min(lister.wanted, lister.taught + ENTRIES_PER_REQUEST)
        else:
            # A worker that is still starting reads nothing, so a long request would make the referee wait.
            worker.games.add(lister.key)
            lister.taught, end = 0, 1
        entries = lister.entries[lister.taught : end]
        worker.connection.send((finished, lister.key, entries, not lister.failures, self._timeout_s))


class _ListerInWorker:
    def __init__(self, host: NotationHost, key: int, entries: Sequence[bytes]) -> None:
        self.key = key
        self.entries = entries
        self.wanted = 0
        """How many entries' moves are asked for."""
        self.taught = 0
        """How many entries the present worker has played."""
        self.failures = 0
        self._host = host
        self._known = 0
        """How many entries' moves any worker has sent."""
        self._ready: list[list[NotedMove]] = []

    def take(self, end: int) -> list[list[NotedMove]]:
        self.wanted = end
        self._host.serve(self)
        if self.failures >= MAX_FAILURES:
            self._ready += [[]] * (end - self._known)
            self._known = max(self._known, end)
        ready, self._ready = self._ready, []
        return ready

    def lacks_moves(self) -> bool:
        return self._known < self.wanted and self.failures < MAX_FAILURES

    def receive(self, answer: list[Json]) -> None:
        self._ready += [[NotedMove(*move) for move in moves] for moves in answer[self._known - self.taught :]]
        self.taught += len(answer)
        self._known = max(self._known, self.taught)
