"""A journal's moves in the game's own notation, as everybody may read them.

The notation is asked of a second copy of the game, which judges no move and gives no view. If that copy raises, a
fresh one takes its place and is asked for no notation. A plug-in's code may also hang or crash, so its list is made in
a process that can be lost.
"""

from contextlib import suppress
from typing import Any, Final, NamedTuple, cast

from gamehall_games.action_text import MAX_NOTATION_CHARACTERS
from gamehall_games.contract import GameFault
from gamehall_games.game import Game, Json
from gamehall_games.opening_moves import MAX_OPENING_PLIES
from gamehall_games.real_time_play import start_play
from gamehall_games.rules import set_up_here
from gamehall_proto.journal_pb2 import Opening

MAX_MOVE_NUMBER: Final = 1_000_000


class NotedMove(NamedTuple):
    seat: int
    notation: str | None = None
    """`None` if the move is secret."""
    number: int | None = None
    is_book: bool = False
    """It was on the board before the first turn."""

    def as_json(self) -> dict[str, Json]:
        fields = {"seat": self.seat, "notation": self.notation, "number": self.number, "book": self.is_book or None}
        return {name: value for name, value in fields.items() if value is not None}


class MoveList:
    """Give it every entry after the opening, in order. It raises nothing. A real-time game has no moves to list."""

    def __init__(self, opening: Opening, *, has_notation: bool = True) -> None:
        self._opening = opening
        self._entries: list[bytes] = []
        self._copy: _Copy | None = None
        self._has_failed = not has_notation
        self.book: list[NotedMove] = []
        """The moves that come before those of any entry."""
        try:
            copy = _Copy(opening)
            if not copy.game.tick_ms:
                self.book, self._copy = book_of(copy.game) if has_notation else [], copy
        except (Exception, SystemExit):
            self._start_again()

    def add(self, entry: bytes) -> list[NotedMove]:
        """The moves that the entry makes: its own if it is one, and then those of any stand-ins."""
        return self._apply(entry, is_noted=not self._has_failed)

    def skip(self, entry: bytes) -> None:
        """The same at less cost, for an entry whose moves are not wanted."""
        self._apply(entry, is_noted=False)

    def _apply(self, entry: bytes, *, is_noted: bool) -> list[NotedMove]:
        if self._copy is None:
            return []
        self._entries.append(entry)
        try:
            return self._copy.apply(entry, is_noted=is_noted)
        except (Exception, SystemExit):
            return self._start_again()

    def _start_again(self) -> list[NotedMove]:
        """Returns the last entry's moves. After a second failure, which is not the notation's, the list ends."""
        self._copy, moves = None, []
        if not self._has_failed:
            self._has_failed = True
            with suppress(Exception, SystemExit):
                copy = _Copy(self._opening)
                for entry in self._entries:
                    moves = copy.apply(entry, is_noted=False)
                self._copy = copy
                return moves
        return []


class _Copy:
    """The game played again, to see which actions each entry applies."""

    def __init__(self, opening: Opening) -> None:
        self.game, options = set_up_here(opening)
        observed = self._observed = _ObservedGame(self.game)
        self._play = start_play(opening, lambda _: (cast(Game, observed), options))

    def apply(self, entry: bytes, *, is_noted: bool) -> list[NotedMove]:
        self._observed.moves, self._observed.is_noted = [], is_noted
        if self._play.apply(entry) is None:
            raise GameFault("the game does not follow its journal")
        return self._observed.moves


class _ObservedGame:
    """Looks like the game, and lists each action just before it is applied."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.moves: list[NotedMove] = []
        self.is_noted = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def apply(self, seat: int, action: Json) -> None:
        game = self._game
        self.moves.append(note_move(game, seat, action) if self.is_noted else NotedMove(seat))
        game.apply(seat, action)

    def apply_packed(self, seat: int, action: bytes) -> None:
        game = self._game
        self.moves.append(note_move(game, seat, game.unpack_action(action)) if self.is_noted else NotedMove(seat))
        game.apply_packed(seat, action)


def note_move(game: Game, seat: int, action: Json) -> NotedMove:
    """Of a legal action that is yet to be applied. Raises `GameFault`, or whatever the game's code raises."""
    return _checked(NotedMove(seat, game.public_notation(seat, action), game.public_move_number()))


def book_of(game: Game) -> list[NotedMove]:
    """Of a game that was just set up. Raises `GameFault`, or whatever the game's code raises."""
    if len(book := game.public_book_moves()) > MAX_OPENING_PLIES:
        raise GameFault(f"there are more than {MAX_OPENING_PLIES} book moves")
    moves = [_checked(NotedMove(seat, notation, number, is_book=True)) for seat, notation, number in book]
    if not all(type(move.seat) is int and 0 <= move.seat < game.seats for move in moves):
        raise GameFault(f"the seat of a book move must be from 0 to {game.seats - 1}")
    return moves


def _checked(move: NotedMove) -> NotedMove:
    _, text, number, _ = move
    is_short_text = isinstance(text, str) and 0 < len(text) <= MAX_NOTATION_CHARACTERS and text.isprintable()
    if not (text is None or is_short_text):
        raise GameFault(f"a notation is None or 1 to {MAX_NOTATION_CHARACTERS} printable characters, not {text!r:.80}")
    if not (number is None or (type(number) is int and 0 <= number <= MAX_MOVE_NUMBER)):
        raise GameFault(f"a move's number is None or an int from 0 to {MAX_MOVE_NUMBER}, not {number!r:.80}")
    return move
