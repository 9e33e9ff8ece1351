"""One arena's entrants and versions, and which version of each entrant stands. Every change goes to the record."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import Final, TypeAlias

from pydantic_core import to_json

from gamehall_matchmaker.arenas.pages import BegunSets, Entrant, Head, Page, Standing, Version
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.arena.jobs import JobProgram
from gamehall_proto.arena.spec import EntrantKind
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.record_pb2 import ArenaFile, ArenaPage

MAX_HISTORY: Final = 600
"""How many changes of the version that stands are kept for an entrant."""

WallClock: TypeAlias = Callable[[], datetime]


class Arena:
    def __init__(self, head: Head, write_queue: WriteQueue, clock: WallClock) -> None:
        self.head = head
        self.id = head.id
        self.seats = head.spec.seats or 2
        self.terms = Terms(head.spec.game, to_json(head.spec.options).decode())
        self.clock = clock
        self.entrants: dict[int, Entrant] = {}
        self.marks: list[Entrant] = []
        """The entrants that are not people, withdrawn or not."""
        self.versions: dict[int, Version] = {}
        self.waiting: set[int] = set()
        self.disqualified: set[int] = set()
        """Both by the versions' ids."""
        self.field_revision = 0
        """It rises whenever an entrant comes, goes or gets an extension, or another version stands or counts."""
        self._write_queue = write_queue
        self._by_key: dict[str, Entrant] = {}
        self._versions_of: dict[int, list[Version]] = {}
        self._saves = self._stored_saves = 0

    # Looking things up

    def find(self, name: str) -> Entrant | None:
        return self._by_key.get(key_of(name))

    def entrant(self, name: str) -> Entrant:
        if not (entrant := self.find(name)):
            raise HallError("not_found", f"{name} is not in arena {self.id}")
        return entrant

    def owner(self, version: Version) -> Entrant:
        return self.entrants[version.entrant]

    def versions_of(self, entrant: Entrant) -> list[Version]:
        """Oldest first."""
        return self._versions_of[entrant.id]

    def version(self, entrant: Entrant, number: int) -> Version:
        if not 1 <= number <= len(versions := self.versions_of(entrant)):
            raise HallError("not_found", f"{entrant.name} has no version {number} in arena {self.id}")
        return versions[number - 1]

    def standing(self, entrant: Entrant) -> Version | None:
        """That of a withdrawn entrant is the one that would stand."""
        number = entrant.history[-1].version if entrant.history else None
        return self.version(entrant, number) if number else None

    def people(self) -> list[Entrant]:
        """Without the withdrawn."""
        return [each for each in self.entrants.values() if each.kind == "person" and not each.withdrawn]

    def program(self, version: Version) -> JobProgram:
        return JobProgram(name=self.owner(version).name, version=version.id, digest=version.digest)

    def can_play(self, version: Version) -> bool:
        owner = self.owner(version)
        return not (version.disqualified or owner.withdrawn) and (version.has_source or owner.kind == "house")

    # The deadline

    @property
    def is_closed(self) -> bool:
        return (deadline := self.head.spec.deadline) is not None and self.clock() >= deadline

    def deadline_of(self, entrant: Entrant) -> datetime | None:
        """A fixed mark has none."""
        deadline = self.head.spec.deadline if entrant.kind == "person" else None
        return deadline and max(deadline, entrant.extension or deadline)

    def open_extensions(self) -> list[Entrant]:
        after = max(now := self.clock(), self.head.spec.deadline or now)
        return [each for each in self.people() if each.extension and each.extension > after]

    # Changes

    def index(self, page: Entrant | Version) -> None:
        """Take a page that is new, or that was read. Entrants come before their versions, and each kind in order."""
        if isinstance(page, Version):
            self.versions[page.id] = page
            self._versions_of[page.entrant].append(page)
            if page.is_waiting:
                self.waiting.add(page.id)
            if page.disqualified:
                self.disqualified.add(page.id)
        else:
            self.entrants[page.id] = self._by_key[key_of(page.name)] = page
            self._versions_of[page.id] = []
            if page.kind != "person":
                self.marks.append(page)

    def enter(self, name: str, kind: EntrantKind) -> Entrant:
        self.index(entrant := Entrant(id=len(self.entrants) + 1, name=name, kind=kind))
        if kind == "house":
            self.accept(self.add_version(entrant, self.clock()))
        self.save(entrant)
        self.field_revision += 1
        return entrant

    def set_withdrawn(self, entrant: Entrant, withdrawn: bool) -> None:
        if withdrawn != entrant.withdrawn:
            entrant.withdrawn = withdrawn
            self.save(entrant)
            self.field_revision += 1

    def extend(self, entrant: Entrant, until: datetime | None) -> None:
        """`None` takes an extension away. One that has been used ends instead: it is why a late version counts."""
        if until is None and entrant.extension and self._has_acted_late(entrant):
            until = min(entrant.extension, self.clock())
        entrant.extension = until
        self.save(entrant)
        self.field_revision += 1

    def add_version(self, entrant: Entrant, submitted_at: datetime) -> Version:
        """Fill it in, and then `prefer` it."""
        number = len(self.versions_of(entrant)) + 1
        version = Version(id=len(self.versions) + 1, entrant=entrant.id, number=number, submitted_at=submitted_at)
        self.index(version)
        return version

    def prefer(self, version: Version) -> None:
        """Have it stand, now or when it is accepted, unless another is preferred after it."""
        version.preference = 1 + max(each.preference for each in self._versions_of[version.entrant])
        self._save_and_choose(version)

    def accept(self, version: Version) -> None:
        before = self.standing(self.owner(version))
        version.status, version.replaced = "accepted", before.id if before else None
        self.waiting.discard(version.id)
        self._save_and_choose(version)

    def fail(self, version: Version, problem: str, *, lacks_runner: bool = False) -> None:
        version.status, version.problem, version.lacks_runner = "failed", problem, lacks_runner
        self.waiting.discard(version.id)
        self.save(version)

    def try_again(self, version: Version) -> None:
        version.status, version.problem, version.lacks_runner = "waiting", "", False
        self.waiting.add(version.id)
        self.save(version)

    def set_disqualified(self, version: Version, disqualified: bool, note: str) -> None:
        version.disqualified, version.note = disqualified, note if disqualified else ""
        (self.disqualified.add if disqualified else self.disqualified.discard)(version.id)
        self._save_and_choose(version)
        self.field_revision += 1

    def _has_acted_late(self, entrant: Entrant) -> bool:
        deadline = self.head.spec.deadline
        times = [each.submitted_at for each in self.versions_of(entrant)] + [each.since for each in entrant.history]
        return deadline is not None and any(time > deadline for time in times)

    def _save_and_choose(self, changed: Version) -> None:
        self.save(changed)
        entrant = self.owner(changed)
        candidates = (
            each
            for each in self.versions_of(entrant)
            if each.status == "accepted" and not each.disqualified and (each.has_source or entrant.kind == "house")
        )
        chosen = max(candidates, key=lambda each: each.preference, default=None)
        if chosen is not self.standing(entrant):
            step = Standing(since=self.clock(), version=chosen.number if chosen else None)
            entrant.history = [*entrant.history[1 - MAX_HISTORY :], step]
            self.save(entrant)
            self.field_revision += 1

    # Storing

    @property
    def is_stored(self) -> bool:
        return self._stored_saves == self._saves

    def save(self, page: Page) -> None:
        self._write(page, 0 if isinstance(page, Head) else page.id)
        self._saves += 1
        self._write_queue.then(partial(self._note_stored, self._saves))

    def save_sets(self, page: BegunSets) -> None:
        """No view shows them, so none waits for this."""
        self._write(page, 0)

    def save_file(self, version: Version, kind: str, parts: Iterable[bytes]) -> None:
        """Without parts, it is erased. Save the version in the same turn."""
        self._write_queue.add_arena_file(ArenaFile(arena=self.id, version=version.id, kind=kind, parts=parts))

    def _write(self, page: Page | BegunSets, number: int) -> None:
        encoded = page.model_dump_json()
        self._write_queue.add_arena_page(ArenaPage(arena=self.id, kind=page.page_kind, number=number, json=encoded))

    def _note_stored(self, saves: int) -> None:
        self._stored_saves = saves
