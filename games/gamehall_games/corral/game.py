"""A game of Corral in progress."""

from gamehall_games.corral.board import LAYOUTS, board_of, in_order, pack, unpack
from gamehall_games.corral.options import CorralOptions
from gamehall_games.game import Dice, Game, IllegalAction, Json, MalformedAction, Outcome
from gamehall_proto.corral import MAX_KNIGHTS

_MAX_LISTED_KNIGHTS = 4
_ON_TURN = ((0,), (1,))
_LOST_BY = (Outcome((1,), "last_knight"), Outcome((0,), "last_knight"))


class Corral(Game):
    """Knights stand on a square board, with (0, 0) at the lower left and a 2 x 2 barn in the upper left corner.

    A turn moves every knight outside the barn once, by a knight's move that leads no further from that corner:
    (-2, +1), (-1, +2), (+1, +2) or (-2, -1). Knights may share a square. Whoever moves the last knight into the
    barn loses. An action lists the new square of every knight in the view, as [[x, y], ...], in any order.
    """

    __slots__ = ("_board", "_knights", "_opening")

    title = "Corral"
    summary = "The last knight in the barn loses."
    emblem = "emblem.svg"
    options_type = CorralOptions
    hides_nothing = True

    def __init__(self, seats: int, options: CorralOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        dice = Dice(seed)
        self._board = board_of(options.size.draw(dice))
        field = self._board.field
        self._knights = pack([field[dice.below(len(field))] for _ in range(options.knights.draw(dice))])
        self._opening = self._board.size_byte
        self.to_act = _ON_TURN[dice.below(2)]

    def apply_packed(self, seat: int, action: bytes) -> None:
        """The action is `x, y, x, y, ...`."""
        if len(action) != len(self._knights):
            to_move = len(self._knights) // 2
            raise IllegalAction(f"wrong number of knights: {len(action) / 2:g} listed, {to_move} to move")
        board, layout = self._board, LAYOUTS[len(action) >> 1]
        knights, targets = layout.unpack(self._knights), layout.unpack(action)
        if not (board.all_in_field(targets) and in_order(knights, targets)):
            board.check_move(knights, targets)
            action = pack(board.outside_barn(targets))
        self._knights = action
        self._opening = b""
        if action:
            self.to_act = _ON_TURN[1 - seat]
        else:
            self.to_act = ()
            self.outcome = _LOST_BY[seat]

    @staticmethod
    def unpack_action(action: bytes) -> Json:
        return [list(action[start : start + 2]) for start in range(0, len(action), 2)]

    def packed_view(self, seat: int) -> bytes:
        """The size and the knights for the seat on turn. The other seat learns the size, once."""
        if self.outcome is not None:
            return b""
        return self._board.size_byte + self._knights if seat in self.to_act else self._opening

    def apply(self, seat: int, action: Json) -> None:
        if not isinstance(action, list | tuple) or len(action) > MAX_KNIGHTS or not all(map(_is_square, action)):
            raise MalformedAction(
                f"a move is a list of up to {MAX_KNIGHTS} squares [x, y], in whole numbers from 0 to 255"
            )
        self.apply_packed(seat, bytes([coordinate for square in action for coordinate in square]))

    def view(self, seat: int | None) -> Json:
        return {"size": self._board.size, "knights": self.unpack_action(self._knights)}

    def public_notation(self, seat: int, action: Json) -> str | None:
        """The new squares of a few knights, as `3,4 5,6 barn`. Of more, `40 knights, 2 into the barn`."""
        if not self.hides_nothing:
            return None
        outside = self.unpack_action(pack(self._board.outside_barn([x * 256 + y for x, y in action])))
        entered = len(action) - len(outside)
        if len(action) <= _MAX_LISTED_KNIGHTS:
            return " ".join([f"{x},{y}" for x, y in outside] + ["barn"] * entered)
        return f"{len(action)} knights, {entered} into the barn" if entered else f"{len(action)} knights"

    def random_action(self, seat: int, dice: Dice) -> Json:
        choices = [self._board.moves[knight] for knight in unpack(self._knights)]
        return [list(divmod(targets[dice.below(len(targets))], 256)) for targets in choices]


def _is_square(value: Json) -> bool:
    return (
        isinstance(value, list | tuple)
        and len(value) == 2
        and all(type(coordinate) is int and 0 <= coordinate <= 255 for coordinate in value)
    )
