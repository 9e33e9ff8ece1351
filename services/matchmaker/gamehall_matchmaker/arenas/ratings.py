"""Keeps an arena's ladder in step with its versions, its deadlines and its stored games."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Final

from gamehall_bus.node import Node
from gamehall_competitions.ladder import Ladder
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.deferred import NotYet

_HOLD_S: Final = 1


class Ratings:
    def __init__(self, node: Node, arena: Arena, results: bytes) -> None:
        self._node = node
        self._arena = arena
        self.ladder = Ladder(arena.seats, arena.head.spec.games, arena.head.spec.games_per_mark)
        self.revision = 0
        """It rises whenever a rating or a count of games may have changed."""
        self.next_deadline: datetime | None = None
        """The arena's, or the end of an extension."""
        self._followed: tuple[int, datetime | None, bool] | None = None
        self._excluded: list[int] = []
        self._is_stale = True
        """The ladder is being read, or counted again because of a disqualification."""
        self._held: list[tuple[bytes, Sequence[int]]] = []
        self._holds_until = -math.inf
        self.follow_arena()
        self.ladder.add(results)

    @property
    def has_work(self) -> bool:
        return bool(self._held) or not self.ladder.is_current

    @property
    def is_urgent(self) -> bool:
        return self.ladder.is_loading or self._node.now < self._holds_until

    @property
    def is_loaded(self) -> bool:
        """Whether the ratings lack at most the latest games."""
        self._is_stale &= self.ladder.is_loading
        return not self._is_stale

    def follow_arena(self) -> None:
        """It costs next to nothing if nothing has changed."""
        arena, ladder, now = self._arena, self.ladder, self._arena.clock()
        followed = arena.field_revision, arena.head.spec.deadline, arena.is_closed
        if followed == self._followed and not (self.next_deadline and self.next_deadline <= now):
            return
        self._followed = followed
        self.revision += 1
        if (excluded := sorted(arena.disqualified)) != self._excluded:
            self._excluded, self._is_stale = excluded, True
            ladder.set_excluded(excluded)
        people = arena.people()
        marks = [version.id for each in arena.marks if not each.withdrawn and (version := arena.standing(each))]
        ladder.set_field({each.id: version.id for each in people if (version := arena.standing(each))}, marks)
        deadlines = {each.id: deadline for each in people if (deadline := arena.deadline_of(each))}
        ladder.set_closed({key: int(deadline.timestamp()) for key, deadline in deadlines.items() if deadline <= now})
        self.next_deadline = min((deadline for deadline in deadlines.values() if deadline > now), default=None)

    def add(self, result: bytes, table: Sequence[int]) -> None:
        """A game of that set is stored."""
        self._held.append((result, table))
        self._add_held()

    def work(self) -> None:
        """One slice."""
        self._add_held()
        if not self.ladder.is_current:
            self.ladder.work()
            self.revision += 1

    def check_loaded(self) -> None:
        self.follow_arena()
        if not self.is_loaded:
            raise NotYet(f"the hall is still counting the games of arena {self._arena.id}")

    def check_current(self) -> None:
        """Raises `NotYet`. Games that end meanwhile are held back, or a busy ladder might never be current."""
        self.follow_arena()
        if not self.ladder.is_current:
            self._holds_until = self._node.now + _HOLD_S
            raise NotYet(f"the hall is still working out the ratings of arena {self._arena.id}")
        self._holds_until = -math.inf

    def _add_held(self) -> None:
        if self._held and self._node.now >= self._holds_until:
            held, self._held = self._held, []
            self._is_stale &= self.ladder.is_loading
            self.ladder.add(b"".join(result for result, _ in held))
            for _, table in held:
                self.ladder.release(table)
            self.revision += 1
