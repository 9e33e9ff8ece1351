"""Keeps an arena's ladder in step with its versions, its deadline and its stored games."""

import math
from collections.abc import Sequence
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.deferred import NotYet

_HOLD_S: Final = 1


class Ratings:
    def __init__(self, node: Node, arena: Arena, results: bytes) -> None:
        from gamehall_competitions.ladder import Ladder  # Only a hall with an arena pays for numpy.

        self._node = node
        self._arena = arena
        self.ladder = Ladder(arena.seats, arena.head.spec.games, arena.head.spec.games_per_mark)
        self.revision = 0
        """It rises whenever a rating or a count of games may have changed."""
        self._field_revision = -1
        self._excluded: list[int] = []
        self._is_closed = False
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
        arena, ladder = self._arena, self.ladder
        if self._field_revision != arena.field_revision:
            self._field_revision = arena.field_revision
            self.revision += 1
            if (excluded := sorted(arena.disqualified)) != self._excluded:
                self._excluded, self._is_stale = excluded, True
                ladder.set_excluded(excluded)
            people = {each.id: version.id for each in arena.people() if (version := arena.standing(each))}
            marks = [version.id for each in arena.marks if not each.withdrawn and (version := arena.standing(each))]
            ladder.set_field(people, marks)
        if self._is_closed != arena.is_closed:
            self._is_closed = not self._is_closed
            self.revision += 1
            ladder.set_closed(self._is_closed)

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
