"""The hall's arenas together: it reads and creates them, and gives their ladders a share of each turn."""

import logging
from collections import deque
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from random import Random
from typing import Final

from gamehall_matchmaker.arenas.arena import Arena, WallClock
from gamehall_matchmaker.arenas.deferred import Deferred, NotYet
from gamehall_matchmaker.arenas.pages import BegunSets, Entrant, Head, Version
from gamehall_matchmaker.arenas.uploads import Uploads
from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.arenas.work.source import ArenaWork
from gamehall_matchmaker.arenas.work.tasks import Context
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.arena.spec import MAX_OPEN_ARENAS
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import ArenaPage, Memory
from gamehall_proto.status_pb2 import ArenaStatus

log = logging.getLogger(__name__)

BYTES_PER_SLICE: Final = 200_000
"""Of pages, while the arenas are read."""
URGENT_SLICE_EVERY_S: Final = 0.008
SLICE_EVERY_S: Final = 0.025
"""A slice of a ladder's work takes about 4 ms."""
_TIDY_EVERY_S: Final = 1


class ArenaManager:
    def __init__(self, hall: Hall, catalog: Catalog, runners: Runners, entropy: Random, clock: WallClock) -> None:
        self.hall = hall
        self.catalog = catalog
        self.entropy = entropy
        self.clock = clock
        self._runners = runners
        self._schedulers: dict[int, Scheduler] = {}
        """Oldest first."""
        self.uploads = Uploads(hall.node)
        self.deferred = Deferred(hall.node)
        self._work = ArenaWork()
        runners.add_source(self._work)
        self._reading: Iterator[None] | None = None
        self._unrated: deque[Scheduler] = deque()
        """Those whose ladders have work to do, with the next to get a slice first."""
        self._sliced_at = self._tidy_at = 0.0

    def schedulers(self) -> list[Scheduler]:
        """Oldest first. Raises `NotYet` until they have been read."""
        self._check_read()
        return list(self._schedulers.values())

    def scheduler(self, number: int) -> Scheduler:
        self._check_read()
        if number not in self._schedulers:
            raise HallError("not_found", f"there is no arena {number}")
        return self._schedulers[number]

    def arena(self, number: int) -> Arena:
        return self.scheduler(number).arena

    def statuses(self) -> list[ArenaStatus]:
        """Of those that are open or have work left."""
        return [
            ArenaStatus(
                id=number,
                closed=each.arena.is_closed,
                paused=each.arena.head.is_paused,
                entrants=len(each.arena.people()),
                versions_waiting=len(each.arena.waiting),
                games_to_play=each.ratings.ladder.games_to_play if each.ratings.is_loaded else 0,
            )
            for number, each in self._schedulers.items()
            if not (each.arena.is_closed and each.is_settled)
        ]

    def check_room(self) -> None:
        if sum(not each.arena.is_closed for each in self.schedulers()) >= MAX_OPEN_ARENAS:
            raise HallError("conflict", f"the hall already has {MAX_OPEN_ARENAS} open arenas: close one first")

    def add(self, head: Head) -> Scheduler:
        arena = Arena(head, self.hall.write_queue, self.clock)
        arena.save(head)
        self._runners.ensure_local_token()
        log.info("arena %d is open", head.id)
        return self._schedule(arena, b"")

    def load(self, memory: Memory) -> None:
        """It is read in slices, in the turns that follow."""
        if memory.arena_pages:
            self._reading = self._read(memory)
            self._runners.expect_return()

    def is_idle(self) -> bool:
        return not (self._reading or self._unrated or self.deferred or self.uploads.buffered_bytes)

    def flush(self) -> None:
        node = self.hall.node
        if self._reading:
            if next(self._reading, True):
                self._reading = None
            node.wake_at = node.now
            return
        self.deferred.flush()
        if not self._schedulers:
            return
        if node.now >= self._tidy_at:
            self._tidy_at = node.now + _TIDY_EVERY_S
            self.uploads.expire()
        self._follow_arenas()
        self._rate()

    def _follow_arenas(self) -> None:
        node, now = self.hall.node, self.clock()
        for scheduler in self._schedulers.values():
            scheduler.ladder_games.follow_arena()
            if scheduler.ratings.has_work and scheduler not in self._unrated:
                self._unrated.append(scheduler)
            if deadline := scheduler.ratings.next_deadline:
                node.wake_at = min(node.wake_at, node.now + (deadline - now).total_seconds())

    def _rate(self) -> None:
        if not self._unrated:
            return
        node, is_urgent = self.hall.node, any(each.ratings.is_urgent for each in self._unrated)
        every_s = URGENT_SLICE_EVERY_S if is_urgent else SLICE_EVERY_S
        if node.now >= self._sliced_at + every_s:
            self._sliced_at = node.now
            (scheduler := self._unrated.popleft()).ratings.work()
            if scheduler.ratings.has_work:
                self._unrated.append(scheduler)
        node.wake_at = min(node.wake_at, self._sliced_at + every_s)

    def _check_read(self) -> None:
        if not self.hall.write_queue.is_loaded:
            raise HallError("unavailable", "the hall has yet to read its database")
        if self._reading:
            raise NotYet("the hall is still reading its arenas")

    def _read(self, memory: Memory) -> Iterator[None]:
        for number, grouped in groupby(memory.arena_pages, attrgetter("arena")):
            pages: list[ArenaPage] = list(grouped)
            head = Head.model_validate_json(next(page.json for page in pages if page.kind == Head.page_kind))
            arena, size = Arena(head, self.hall.write_queue, self.clock), 0
            yield
            for model in (Entrant, Version):
                for json in (page.json for page in pages if page.kind == model.page_kind):
                    arena.index(model.model_validate_json(json))
                    if (size := size + len(json)) >= BYTES_PER_SLICE:
                        size = 0
                        yield
            scheduler = self._schedule(arena, memory.arena_results.get(number, b""))
            for json in (page.json for page in pages if page.kind == BegunSets.page_kind):
                scheduler.ladder_games.resume(BegunSets.model_validate_json(json))
            for entrant in arena.entrants.values():
                scheduler.resume(entrant)
                if not entrant.id % 50:
                    yield

    def _schedule(self, arena: Arena, results: bytes) -> Scheduler:
        scheduler = Scheduler(Context(self.hall, self._runners, self.entropy, arena), results)
        try:
            arena.terms = self.catalog.terms(arena.head.spec.game, arena.head.spec.options)
        except HallError as error:
            log.error("arena %d cannot go on: %s", arena.id, error)
            scheduler.problem = f"The arena cannot go on for now: {error}."
        self._schedulers[arena.id] = scheduler
        self._work.add(scheduler)
        return scheduler
