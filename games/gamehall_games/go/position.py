"""The position of a game of Go, and how a move changes it."""

import re
from typing import Final

from gamehall_games.game import IllegalAction, Json, MalformedAction
from gamehall_games.go.board import EMPTY, STONES, board_of, marked

PASS: Final = "pass"

_POINT: Final = re.compile(r"(0|[1-9][0-9]{0,3})-(0|[1-9][0-9]{0,3})")
_MOVE_FORMAT: Final = 'a move is "pass", or a point as column-row such as "3-4"'


class Position:
    """It keeps track of the stones in atari, so that telling a capture or a suicide needs no look at chains."""

    __slots__ = ("_in_atari", "_ko", "_mine", "_theirs", "board", "last", "played", "text")

    def __init__(self, size: int) -> None:
        self.board = board_of(size)
        self.text = self.board.blank
        self.last: str | None = None
        self.played = 0
        self._mine = 0
        """The stones of the side to move."""
        self._theirs = 0
        self._in_atari = 0
        """The stones, of either side, whose chain has one liberty."""
        self._ko = 0
        """The point on which a stone would restore the last position but one."""

    def legal_moves(self) -> list[str]:
        board = self.board
        empty = board.everywhere ^ self._mine ^ self._theirs
        moves = board.names(board.beside(self._life_giving(empty)) & (empty ^ self._ko))
        moves.append(PASS)
        return moves

    def play(self, action: Json, max_moves: int) -> str | None:
        """Returns the reason if the move ends the game. Raises `IllegalAction`, and then changes nothing."""
        if action == PASS:
            self._mine, self._theirs, self._ko = self._theirs, self._mine, 0
        else:
            self._place(action)
        both_passed = action == PASS == self.last
        self.last = action
        self.played += 1
        if both_passed:
            return "two_passes"
        return "move_limit" if self.played == max_moves else None

    def areas(self) -> tuple[int, int]:
        """Black's and White's."""
        black, white = (self._theirs, self._mine) if self.played % 2 else (self._mine, self._theirs)
        return self.board.areas(black, white)

    def _life_giving(self, empty: int) -> int:
        """A new stone lives beside an empty point, a friend with another liberty, or an enemy that it takes."""
        return empty | (self._mine ^ self._in_atari)

    def _read_point(self, action: Json) -> int:
        if isinstance(action, str) and action in self.board.indexes:
            return self.board.indexes[action]
        if isinstance(action, str) and _POINT.fullmatch(action):
            raise IllegalAction(f"{action} is off the {self.board.size} x {self.board.size} board")
        raise MalformedAction(_MOVE_FORMAT)

    def _place(self, action: Json) -> None:
        board, mine, theirs, in_atari = self.board, self._mine, self._theirs, self._in_atari
        index = self._read_point(action)
        point, around, empty = 1 << index, board.neighbours[index], board.everywhere ^ mine ^ theirs
        if not point & empty:
            raise IllegalAction(f"{action} is occupied")
        if point == self._ko:
            raise IllegalAction(f"{action} retakes a ko at once")
        if not around & self._life_giving(empty):
            raise IllegalAction(f"{action} is suicide")

        text = f"{self.text[:index]}{STONES[self.played % 2]}{self.text[index + 1 :]}"
        mine, empty, self._ko = mine | point, empty ^ point, 0
        if around & in_atari:
            if taken := board.flood(around & theirs & in_atari, theirs):
                if taken.bit_count() == 1 and around & theirs == around:
                    self._ko = taken
                theirs, empty, text = theirs ^ taken, empty | taken, marked(text, taken, EMPTY)
            # These chains are taken, gain a liberty, or join the new stone's, which is counted afresh.
            in_atari ^= taken | board.flood(board.beside(point | taken) & mine & in_atari, mine & in_atari)
        in_atari |= board.chain_in_atari(point, mine, empty)
        enemies = around & theirs
        while enemies:
            stone = enemies & -enemies
            enemies ^= stone
            in_atari |= board.chain_in_atari(stone, theirs, empty)
        self._mine, self._theirs, self._in_atari, self.text = theirs, mine, in_atari, text
