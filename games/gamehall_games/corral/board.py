"""The geometry of Corral, shared by the referee and by clients that check it.

A square is the number `x * 256 + y`, so a packed list `x, y, x, y, ...` unpacks to squares in one call.
"""

from collections.abc import Sequence
from functools import cache
from operator import sub
from struct import Struct

from gamehall_games.corral.matching import unmatched_target
from gamehall_games.game import IllegalAction
from gamehall_proto.corral import MAX_KNIGHTS, MAX_SIZE, MIN_SIZE

_STEPS = ((-2, 1), (-1, 2), (1, 2), (-2, -1))
"""The knight's moves that lead no further from the barn's corner."""
_LEAPS = frozenset(dx * 256 + dy for dx, dy in _STEPS)
_SOMEWHERE_IN_THE_BARN = -1
LAYOUTS = [Struct(f">{count}H") for count in range(MAX_KNIGHTS + 1)]


def pack(squares: Sequence[int]) -> bytes:
    return LAYOUTS[len(squares)].pack(*squares)


def unpack(packed: bytes) -> tuple[int, ...]:
    return LAYOUTS[len(packed) >> 1].unpack(packed)


def format_squares(*squares: int) -> str:
    """Squares as people write them: `(4,4) (5,5)`."""
    return " ".join(f"({square >> 8},{square & 255})" for square in squares)


def in_order(knights: Sequence[int], targets: Sequence[int]) -> bool:
    """Whether the targets, if they are on the board, follow the knights' order or its reverse. Most clients' do."""
    index = 0
    for knight in knights:
        index -= 1
        if targets[index] - knight not in _LEAPS:
            return _LEAPS.issuperset(map(sub, targets, knights))
    return True


class Board:
    """The tables for one board size. Get it from `board_of`."""

    __slots__ = ("_all_on_board", "_sources", "all_in_field", "barn", "field", "moves", "size", "size_byte")

    def __init__(self, size: int) -> None:
        if not MIN_SIZE <= size <= MAX_SIZE:
            raise ValueError(f"board size {size} is not from {MIN_SIZE} to {MAX_SIZE}")
        self.size, self.size_byte = size, bytes([size])
        self.barn = frozenset(x << 8 | y for x in (0, 1) for y in (size - 2, size - 1))
        self.moves = {
            x << 8 | y: tuple((x + dx) << 8 | y + dy for dx, dy in _STEPS if 0 <= x + dx < size and 0 <= y + dy < size)
            for x in range(size)
            for y in range(size)
            if x << 8 | y not in self.barn
        }
        """Where a knight may go, for each square outside the barn."""
        self.field = tuple(self.moves)
        """The squares outside the barn."""
        self.all_in_field = frozenset(self.field).issuperset
        self._all_on_board = self.barn.union(self.field).issuperset
        self._sources: dict[int, list[int]] = {square: [] for square in (*self.field, *self.barn)}
        for square, targets in self.moves.items():
            for target in targets:
                self._sources[target].append(square)
        self._sources[_SOMEWHERE_IN_THE_BARN] = sorted(
            {source for stall in self.barn for source in self._sources[stall]}
        )

    def __reduce__(self) -> tuple[object, tuple[int]]:
        """A copy of a game shares the board."""
        return board_of, (self.size,)

    def outside_barn(self, squares: Sequence[int]) -> list[int]:
        return [square for square in squares if square not in self.barn]

    def check_move(self, knights: Sequence[int], targets: Sequence[int]) -> None:
        """Raise `IllegalAction` unless each knight can take a target of its own. There are as many of each."""
        if not self._all_on_board(targets):
            stray = next(target for target in targets if target not in self._sources)
            raise IllegalAction(f"{format_squares(stray)} is off the {self.size} x {self.size} board")
        if not in_order(knights, targets):
            self._check_matching(knights, targets)

    def check_position(self, knights: Sequence[int]) -> None:
        """Raise `IllegalAction` unless a game can go on with these knights."""
        if not knights:
            raise IllegalAction("a position has no knights")
        for square in knights:
            if square not in self.moves:
                where = "in the barn" if square in self.barn else f"off the {self.size} x {self.size} board"
                raise IllegalAction(f"a knight on {format_squares(square)} is {where}")

    def check_sequel(self, before: Sequence[int], after: Sequence[int]) -> None:
        """Raise `IllegalAction` unless one turn leads from a position to the next, which omits the barn."""
        self.check_position(after)
        stabled = len(before) - len(after)
        if stabled < 0:
            raise IllegalAction(f"{len(before)} knights became {len(after)}")
        if stabled or not in_order(before, after):
            self._check_matching(before, (*after, *[_SOMEWHERE_IN_THE_BARN] * stabled))

    def can_finish(self, knights: Sequence[int]) -> bool:
        """Whether one turn can bring all these knights into the barn."""
        return all(square in self._sources[_SOMEWHERE_IN_THE_BARN] for square in knights)

    def _check_matching(self, knights: Sequence[int], targets: Sequence[int]) -> None:
        target = unmatched_target(knights, targets, self._sources)
        if target is None:
            return
        where = "the barn" if target == _SOMEWHERE_IN_THE_BARN else format_squares(target)
        if set(knights).isdisjoint(self._sources[target]):
            raise IllegalAction(f"no knight can reach {where}")
        raise IllegalAction(f"no knight is left to reach {where}: each moves exactly once")


@cache
def board_of(size: int) -> Board:
    return Board(size)
