"""PGN: the main line of each game is an opening."""

import re
from collections.abc import Iterator
from typing import IO, Final, TypeAlias

import chess

from gamehall_clients.books.errors import BadOpening, quoted
from gamehall_clients.books.formats.chess_format import ChessFormat
from gamehall_clients.books.formats.chess_positions import read_position
from gamehall_clients.books.formats.format import lines_of
from gamehall_clients.books.formats.pgn_games import RESULTS, TAG, game_starts
from gamehall_games.chess.endings import PLIES_TO_REPEAT_TWICE, outcome_of
from gamehall_games.chess.notation import read_move
from gamehall_games.game import IllegalAction, MalformedAction
from gamehall_games.opening_moves import MAX_OPENING_PLIES

_Token: TypeAlias = re.Match[str]

_TOKEN: Final = re.compile(
    rf"""
    (?: \s | \{{[^}}]*\}} | ;.* | ^%.*                          # comments
      | [0-9]++(?![-/]) | [.…] | \$[0-9]+ | e\.p\.              # move numbers, and notes on a move
      | (?:[!?=±∓∞⩲⩱] | [+-]/?[+=] | \+/?-)                     # judgements
    )*
    (?: (?P<tag>{TAG}) | (?P<word>[^\s{{}}()\[\];$!?*]+|\S) | \Z )
    """,
    re.VERBOSE | re.MULTILINE,
)
_STANDARD: Final = re.compile(r"|\?|standard|normal|chess|classical|from ?position", re.IGNORECASE)
_CHESS960: Final = re.compile(r".*960|fischer.*|d?frc|freestyle.*", re.IGNORECASE)


class Pgn(ChessFormat):
    name = "PGN"
    suffixes = (".pgn",)
    beginning = re.compile(rb'\s*+(?:\[\w+\s+"|1\.)')

    def starts(self, file: IO[bytes]) -> Iterator[int]:
        return game_starts(lines_of(file))

    def board(self, text: str) -> chess.Board:
        tags, moves = _parse(text)
        board = self._starting_position(tags)
        moves = moves[: self.plies]
        if len(moves) > MAX_OPENING_PLIES:
            raise BadOpening(
                f"an opening has at most {MAX_OPENING_PLIES} plies, and this has {len(moves)}; give --plies"
            )
        for token in moves:
            board.push(_read_move(board, token))
            # Any other ending either leaves no legal move, or still holds after the last.
            if (token is moves[-1] or board.halfmove_clock >= PLIES_TO_REPEAT_TWICE) and (outcome := outcome_of(board)):
                raise _bad(token, f"the game is already over after {token['word']}: {outcome.reason}")
        return board

    def _starting_position(self, tags: dict[str, _Token]) -> chess.Board:
        chess960 = self.is_chess960
        if (variant := tags.get("variant")) and not _STANDARD.fullmatch(name := _value(variant)):
            if not _CHESS960.fullmatch(name):
                raise _bad(variant, f"the variant {quoted(name)} is neither chess nor Chess960")
            chess960 = True
        if not ((fen := tags.get("fen")) and _value(fen)):
            return chess.Board(chess960=chess960)
        try:
            return read_position(_value(fen), chess960=chess960)
        except BadOpening as error:
            raise _bad(fen, str(error)) from None


def _parse(text: str) -> tuple[dict[str, _Token], list[_Token]]:
    """The tags, by their names in lower case, and the moves of the main line."""
    tags: dict[str, _Token] = {}
    moves: list[_Token] = []
    variations: list[_Token] = []
    is_over = False
    for token in _TOKEN.finditer(text):
        if not token.lastgroup:
            break
        word = token["word"]
        if word == "{":
            raise _bad(token, "a comment is never closed")
        if is_over or (moves and not word):
            raise _bad(token, f"{quoted(token[token.lastgroup])} follows the end of a game; start a new line for it")
        if not word:
            tags[token[2].lower()] = token
        elif word == "[":
            raise _bad(token, 'a tag is written as [Name "value"]')
        elif word == "(":
            variations.append(token)
        elif variations:
            if word == ")":
                variations.pop()
        elif word in RESULTS:
            is_over = True
        else:
            moves.append(token)
    if variations:
        raise _bad(variations[0], "a variation is never closed")
    return tags, moves


def _read_move(board: chess.Board, token: _Token) -> chess.Move:
    """Strict SAN is the fast way. The game's own reader takes more, and has the words for a refusal."""
    try:
        if move := board.parse_san(token["word"]):
            return move
    except ValueError:
        pass
    try:
        return read_move(board, token["word"].removesuffix("e.p.").rstrip("+#"))
    except MalformedAction:
        raise _bad(token, f"{quoted(token['word'])} is not a move") from None
    except IllegalAction as error:
        raise _bad(token, f"{'White' if board.turn else 'Black'}'s move {board.fullmove_number}: {error}") from None


def _value(tag: _Token) -> str:
    return tag[3].strip()


def _bad(token: _Token, cause: str) -> BadOpening:
    return BadOpening(cause, token.string.count("\n", 0, token.start(token.lastgroup or 0)))
