"""A battle in progress."""

import zlib
from collections import deque
from typing import Final

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import from_json, to_json

from gamehall_games.battle.grid import grid_of
from gamehall_games.game import WEEK_S, Dice, Game, Json, MalformedAction, Outcome, TableOptions
from gamehall_proto.seats import MAX_SEATS

INPUTS_PER_TICK: Final = 16
MAX_QUEUED_INPUTS: Final = 512


class BattleOptions(TableOptions):
    width: int = Field(32, ge=12, le=64, description="Columns of cells")
    height: int = Field(24, ge=12, le=64, description="Rows of cells")
    number_of_bases: int = Field(3, ge=1, le=8, description="Bases that each player starts with")
    group_bases: bool = Field(True, description="A player's bases are next to one another")
    exploring: bool = Field(False, description="A player sees only near its own troops")
    hidden: bool = Field(False, description="Other players' vectors are not shown")
    towns: int = Field(0, ge=0, le=10, description="How thickly unowned towns are strewn")
    time_limit_s: float = Field(1800, ge=1, le=3600, description="After this long, the most troops win")

    # No clock runs in real time, so these are not offered. Stored games have them, and settings and requests may.
    move_timeout_s: SkipJsonSchema[float] = Field(0, ge=0, le=0)
    clock_s: SkipJsonSchema[float] = Field(0, ge=0, le=WEEK_S)
    increment_s: SkipJsonSchema[float] = Field(0, ge=0, le=3600)
    extension_s: SkipJsonSchema[float] = Field(0, ge=0, le=3600)
    max_extensions: SkipJsonSchema[int] = Field(0, ge=0, le=100)


class Battle(Game):
    """Bases make troops, which flow along the vectors that you set and fight whom they meet. A player with no troops
    and no whole base is out, and the last one left wins. The game ticks ten times a second, and anyone may act at any
    time. Your score is the number of ticks that you lasted. If you are still in at the end, it is the time limit in
    ticks plus your troops.

    An action is ["mouse", X, Y] or ["key", CODE, X, Y], in pixels. Cell row * width + column has its centre at
    (24 column + 16, 28 row + 14), and 14 lower in an odd column. A click near an edge of your cell sets or clears the
    vector across it, and one in the middle, or `z`, clears them all. `0` to `9` keep so many hundreds in reserve, `a`
    attacks a cell from all sides, `b` builds a quarter of a base, and `s` scuttles one.

    A view's `cells` are [index, sight, level, parts, rate, owner, vectors, reserve, troops of slots 0 to 5].
    """

    title = "Battle"
    summary = "Real time, for up to six."
    emblem = "emblem.svg"
    min_seats = 1
    max_seats = MAX_SEATS
    tick_ms = 100
    options_type = BattleOptions

    def __init__(self, seats: int, options: BattleOptions, seed: int) -> None:
        # These bring NumPy, which a process that only reads the options has no use for.
        from gamehall_games.battle import field, orders, sight, terrain

        super().__init__(seats, options, seed)
        is_seating = len(options.slots) == seats and list(options.slots) == sorted(set(options.slots) & set(range(6)))
        self.slots = options.slots if is_seating else tuple(range(seats))
        self.to_act = tuple(range(seats))
        self.ticks = 0
        dice, grid = Dice(seed), grid_of(options.width, options.height)
        self.field = field.Field(grid, terrain.raise_land(grid, dice))
        terrain.settle(self.field, self.slots, options.number_of_bases, options.group_bases, options.towns, dice)
        self._obey, self._as_lines = orders.obey, sight.as_lines
        self._viewers: dict[int | None, int] = dict(enumerate(self.slots))
        self._viewers[None] = sight.SPECTATOR
        self._sight = sight.Sight(self.field, options.exploring, options.hidden)
        self._is_revealed = False
        self._look()
        self._last_tick = self.longest(options)
        self._inputs: list[deque[tuple[str, int, int]]] = [deque() for _ in range(seats)]
        self._leavers: list[int] = []
        self._lasted = [0] * seats
        """The number of ticks that each seat has come through."""

    @classmethod
    def longest(cls, options: BattleOptions) -> int:
        return round(options.time_limit_s * 1000 / cls.tick_ms)

    def apply(self, seat: int, action: Json) -> None:
        match action:
            case ["mouse", x, y] if type(x) is type(y) is int:
                self._queue(seat, "", x, y)
            case ["key", code, x, y] if type(code) is type(x) is type(y) is int:
                if 0 < code < 128:
                    self._queue(seat, chr(code).lower(), x, y)
            case _:
                raise MalformedAction('an action is ["mouse", X, Y] or ["key", CODE, X, Y], in whole numbers')

    def apply_packed(self, seat: int, action: bytes) -> None:
        """The action is a line: `mouse X Y` or `key CODE X Y`."""
        try:
            word, *numbers = action.decode().split()
            self.apply(seat, [word.lower(), *map(int, numbers)])
        except ValueError:
            raise MalformedAction("an input is `mouse X Y` or `key CODE X Y`, in whole numbers") from None

    def tick(self) -> None:
        self.ticks += 1
        for seat in sorted(self.to_act, key=lambda seat: (self.slots[seat] - self.ticks) % MAX_SEATS):
            inputs = self._inputs[seat]
            for _ in range(min(len(inputs), INPUTS_PER_TICK)):
                self._obey(self.field, self.slots[seat], *inputs.popleft())
        self.field.advance(self.ticks)
        survivors = self.field.survivors()
        for seat in [*self._leavers, *(seat for seat in self.to_act if self.slots[seat] not in survivors)]:
            self.field.remove(self.slots[seat])
        self._leavers.clear()
        self._keep(tuple(seat for seat in self.to_act if self.slots[seat] in survivors), "last_standing")
        for seat in self.to_act:
            self._lasted[seat] = self.ticks
        if self.outcome is None and self.ticks >= self._last_tick:
            scores = self._scores()
            leaders = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
            self.outcome = Outcome(leaders if len(leaders) == 1 else (), "time_limit", scores)
        self._look()

    def forfeit(self, seat: int, reason: str) -> None:
        """The leaver's troops vanish at the end of the next tick, or at once if the game is over."""
        self._leavers.append(seat)
        self._keep(tuple(other for other in self.to_act if other != seat), reason)
        if self.outcome is not None:
            for leaver in self._leavers:
                self.field.remove(self.slots[leaver])
            self._look()

    def reveal(self) -> None:
        self._is_revealed = True
        self._look()

    def view(self, seat: int | None) -> Json:
        grid, cells = self.field.grid, self._sight.known(self._viewers[seat]).tolist()
        return {"width": grid.width, "height": grid.height, "slots": self.slots, "tick": self.ticks, "cells": cells}

    def changes(self, seat: int | None) -> Json:
        return {"tick": self.ticks, "cells": self._sight.changed(self._viewers[seat]).tolist()}

    def packed_view(self, seat: int) -> bytes:
        grid, cells = self.field.grid, self._sight.known(self._viewers[seat])
        return b"new-board\n%d %d %d %d\n%s" % (grid.width, grid.height, self.ticks, len(cells), self._as_lines(cells))

    def packed_changes(self, seat: int) -> bytes:
        cells = self._sight.changed(self._viewers[seat])
        return b"update-board\n%d %d\n%s" % (self.ticks, len(cells), self._as_lines(cells))

    def random_action(self, seat: int, dice: Dice) -> Json:
        """A click at an edge of one of the seat's own cells."""
        cells = (self.field.owner == self.slots[seat]).nonzero()[0].tolist() or [0]
        return ["mouse", *self.field.grid.point(cells[dice.below(len(cells))], dice.below(6))]

    def snapshot(self) -> bytes:
        """A line of JSON, the field, and the pictures. The arrays are little-endian, as on every supported machine."""
        inputs = [list(queued) for queued in self._inputs]
        head = to_json([self.ticks, self.to_act, self._leavers, self._lasted, inputs, self.outcome])
        return zlib.compress(b"".join([head, b"\n", self.field.state.data, self._sight.pictures.data]), 1)

    def restore(self, snapshot: bytes) -> None:
        head, _, arrays = zlib.decompress(snapshot).partition(b"\n")
        self.ticks, to_act, self._leavers, self._lasted, inputs, outcome = from_json(head)
        self.to_act, self._inputs = tuple(to_act), [deque(map(tuple, queued)) for queued in inputs]
        self.outcome = outcome and Outcome(tuple(outcome[0]), *outcome[1:])
        size = self.field.state.nbytes
        self.field.state.data.cast("B")[:], self._sight.pictures.data.cast("B")[:] = arrays[:size], arrays[size:]

    def _look(self) -> None:
        self._sight.look(is_over=self._is_revealed or self.outcome is not None)

    def _queue(self, seat: int, key: str, x: int, y: int) -> None:
        if len(self._inputs[seat]) < MAX_QUEUED_INPUTS and (place := self.field.grid.locate(x, y)):
            self._inputs[seat].append((key, *place))

    def _keep(self, seats: tuple[int, ...], reason: str) -> None:
        """Go on with these seats, or end the game for this reason. One who plays alone plays until it is out."""
        self.to_act = seats
        if len(seats) < min(2, self.seats):
            self.outcome = Outcome(seats, reason, self._scores())

    def _scores(self) -> list[int]:
        """Whoever is still in counts as having lasted to the time limit, so that a quick win is not marked down."""
        return [
            self._last_tick + int(self.field.troops[slot].sum()) if seat in self.to_act else self._lasted[seat]
            for seat, slot in enumerate(self.slots)
        ]
