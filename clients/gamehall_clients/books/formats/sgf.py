"""SGF: the main line of each game of a collection is an opening.

The hall's Go has only moves, which alternate from Black. So set-up stones become moves, and a colour passes whenever it
has no stone to put down.
"""

import mmap
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any, Final, TypeAlias

from pydantic import ValidationError
from sgfmill import sgf_grammar, sgf_properties

from gamehall_clients.books.errors import BadOpening, quoted
from gamehall_clients.books.formats.format import Format, Opening
from gamehall_games.game import IllegalAction
from gamehall_games.go.board import STONES
from gamehall_games.go.game import Go
from gamehall_games.go.options import GoOptions
from gamehall_games.go.position import PASS
from gamehall_games.opening_moves import MAX_OPENING_PLIES
from gamehall_proto.validation import explain

_Node: TypeAlias = dict[str, list[bytes]]

_USUAL_SIZE: Final = 19
_SET_UP: Final = ("AB", "AW", "AE")
_TEXT: Final = re.compile(rb"\S")
_TO_PARENTHESIS: Final = re.compile(rb"[^()\[]*+(?:\[[^\\\]]*+(?:\\.[^\\\]]*+)*\][^()\[]*+)*([()])", re.DOTALL)


class Sgf(Format):
    name = "SGF"
    game = "go"
    suffixes = (".sgf", ".sgfs")
    beginning = re.compile(rb"\s*+\(\s*+;")
    set_by_book = ("moves",)

    def starts(self, file: IO[bytes]) -> Iterator[int]:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            end = 0
            while start := _TEXT.search(data, end):
                yield (end := start.start())
                end = _end_of_game(data, end)

    def read(self, data: bytes) -> Opening:
        opening, _, game = self._play(data)
        return opening | {"moves": game.view(None)["moves"]}

    def position(self, data: bytes) -> bytes:
        _, options, game = self._play(data)
        return f"{options.size} {options.komi:zf} {game.to_act[0]} {game.view(None)['board']}".encode()

    def _play(self, data: bytes) -> tuple[Opening, GoOptions, Go]:
        """The options that the book sets beside the moves, all the options, and the game after the opening."""
        nodes = self._main_line(data)
        opening = self._size_and_komi(nodes[0])
        try:
            game = Go(2, options := GoOptions.model_validate({**self.options, **opening}), 0)
        except ValidationError as error:
            raise BadOpening(explain(error)) from None
        board = sgf_properties.Presenter(opening["size"], "UTF-8")
        first = next((place for place, node in enumerate(nodes) if _mover(node) is not None), len(nodes))
        _set_up(game, board, nodes[: first + 1])
        played = 0
        for node in nodes[first:]:
            if played == self.plies:
                break
            if node is not nodes[first] and node.keys() & _SET_UP:
                raise BadOpening(f"stones are added or removed after move {played}")
            if (seat := _mover(node)) is not None:
                played += 1
                _move(game, seat, _action(board, _value(board, node, STONES[seat])), f"move {played}")
        return opening, options, game

    def _main_line(self, data: bytes) -> list[_Node]:
        if not self.beginning.match(data):
            raise BadOpening(f"a game starts with (; and not with {quoted(data.decode(errors='replace').strip())}")
        try:
            return list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(data)))
        except ValueError as error:
            raise BadOpening(f"the game is malformed: {error}") from None

    def _size_and_komi(self, root: _Node) -> Opening:
        """The user's komi overrules the book's, but moves are for one size only."""
        if (kind := _number(root, "GM")) not in (None, 1):
            raise BadOpening(f"GM[{kind:g}] is not Go")
        size, wanted = _number(root, "SZ"), self.options.get("size")
        if None not in (size, wanted) and size != wanted:
            raise BadOpening(f"the board has the size {size:g}, and the option size is {wanted}")
        size = (wanted or _USUAL_SIZE) if size is None else size
        komi = None if "komi" in self.options else _number(root, "KM")
        return {"size": int(size) if size % 1 == 0 else size} | ({} if komi is None else {"komi": komi})


def _end_of_game(data: mmap.mmap, offset: int) -> int:
    depth = 0
    while found := _TO_PARENTHESIS.match(data, offset):
        depth, offset = depth + (1 if found[1] == b"(" else -1), found.end()
        if depth <= 0:
            return offset
    return len(data)


def _set_up(game: Go, board: Any, nodes: Sequence[_Node]) -> None:
    """Put down the stones of the nodes up to the first move, so that the right colour has the turn."""
    stones: dict[str, str] = {}
    for node in nodes:
        for name in filter(node.__contains__, _SET_UP):
            stones |= {_action(board, point): name for point in sorted(_value(board, node, name))}
    black, white = ([action for action, name in stones.items() if name == f"A{colour}"] for colour in STONES)
    has_handicap = (_number(nodes[0], "HA") or 0) >= 2
    seat = _mover(nodes[-1])
    if seat is None:
        named = [_value(board, node, "PL") for node in nodes if "PL" in node]
        seat = "bw".index(named[-1]) if named else int(has_handicap)
    if has_handicap and seat and not black:
        raise BadOpening("the game has a handicap, HA, but no AB to say where its stones are")
    white_turns = max(len(white), len(black) - seat)
    turns = [PASS] * (2 * white_turns + seat)
    turns[0::2] = [PASS] * (white_turns + seat - len(black)) + black
    turns[1::2] = [PASS] * (white_turns - len(white)) + white
    for turn, action in enumerate(turns):
        _move(game, turn % 2, action, "the set-up")
    if sum(map(game.view(None)["board"].count, STONES)) < len(black) + len(white):
        raise BadOpening("the set-up has stones without a liberty")


def _move(game: Go, seat: int, action: str, what: str) -> None:
    for each in [action] if seat in game.to_act else [PASS, action]:
        try:
            game.apply(game.to_act[0], each)
        except IllegalAction as error:
            raise BadOpening(f"{what}: {error}") from None
        if game.outcome:
            raise BadOpening(f"the game is already over after {what}: {game.outcome.reason}")
        if game.opening_plies() > MAX_OPENING_PLIES:
            raise BadOpening(f"an opening has at most {MAX_OPENING_PLIES} plies, and {what} is past that; give --plies")


def _mover(node: _Node) -> int | None:
    seats = [seat for seat, colour in enumerate(STONES) if colour in node]
    if len(seats) > 1:
        raise BadOpening("a node has a move of each colour")
    return seats[0] if seats else None


def _action(board: Any, point: tuple[int, int] | None) -> str:
    """sgfmill counts rows from the bottom."""
    return f"{point[1] + 1}-{board.size - point[0]}" if point else PASS


def _value(board: Any, node: _Node, name: str) -> Any:
    try:
        return board.interpret(name, node[name])
    except ValueError:
        raise BadOpening(f"{_written(node, name)} is not valid on a board of size {board.size}") from None


def _number(root: _Node, name: str) -> float | None:
    """Programs write an empty value for one that they do not know, and a square board's size as `19:19`."""
    if not (text := root.get(name, [b""])[0].strip()):
        return None
    try:
        [number] = {float(part.replace(b",", b".")) for part in text.split(b":")}
    except ValueError:
        raise BadOpening(f"{_written(root, name)} is not one number") from None
    return number


def _written(node: _Node, name: str) -> str:
    return quoted(name + "".join(f"[{value.decode(errors='replace')}]" for value in node[name]))
