"""What EPD and PGN share: a position from the fields of a FEN, and an opening from a board.

`chess.Board(fen)` would take most of the time of checking a large book. Its ranks repeat, so each is read only once.
"""

import re
from functools import lru_cache
from struct import Struct
from typing import Final

import chess

from gamehall_clients.books.errors import BadOpening, quoted
from gamehall_clients.books.formats.format import Opening
from gamehall_games.chess.options import check_playable

_BITBOARDS: Final = Struct("<8Q")
_POSITION: Final = Struct("<8Q?QB")
_PIECES: Final = "pnbrqk"
_RANK: Final = re.compile(r"(?:[pnbrqkPNBRQK]|[1-8](?![1-8]))+")
_RIGHTS: Final = re.compile(r"-|[KQA-H]{0,2}[kqa-h]{0,2}")
_SQUARES: Final = {"-": None, **{name: square for square, name in enumerate(chess.SQUARE_NAMES)}}
_MAX_COUNTER_DIGITS: Final = 6


def read_position(text: str, *, chess960: bool) -> chess.Board:
    """A FEN, whose counters may be missing. Raises `BadOpening` unless a game can start from it."""
    fields = text.split()
    if not 4 <= len(fields) <= 6:
        raise BadOpening(
            f"{quoted(text)} is not a position: that is the pieces, the side to move, castling and en passant"
        )
    placement, side, rights, en_passant, *counters = fields
    board = _board_with(placement)
    if side not in ("w", "b"):
        raise BadOpening(f"the side to move is w or b, not {quoted(side)}")
    if not _RIGHTS.fullmatch(rights):
        raise BadOpening(f"{quoted(rights)} are not castling rights")
    if en_passant not in _SQUARES:
        raise BadOpening(f"{quoted(en_passant)} is not an en passant square")
    board.turn, board.ep_square = side == "w", _SQUARES[en_passant]
    board.set_castling_fen(rights)
    if counters:
        board.halfmove_clock = _counter(counters[0])
        board.fullmove_number = max(1, _counter(counters[1])) if len(counters) > 1 else 1
    # Rights that name a file can only mean Chess960. KQkq with the king or a rook elsewhere may just be a mistake.
    board.chess960 = chess960 or (bool(rights.strip("KQkq-")) and board.has_chess960_castling_rights())
    try:
        check_playable(board)
    except ValueError as error:
        raise BadOpening(str(error)) from None
    return board


def opening_of(board: chess.Board) -> Opening:
    opening: Opening = {"fen": board.root().fen(), "moves": " ".join(move.uci() for move in board.move_stack)}
    return opening | {"chess960": True} if board.chess960 else opening


def position_of(board: chess.Board) -> bytes:
    """As in the rule of repetition, an en passant square counts only if the capture is legal."""
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    bitboards = *kinds, board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    en_passant = board.ep_square if board.has_legal_en_passant() else None
    return packed_position(bitboards, board.turn, board.clean_castling_rights(), en_passant)


def packed_position(bitboards: tuple[int, ...], turn: bool, castling_rooks: int, en_passant: int | None) -> bytes:
    return _POSITION.pack(*bitboards, turn, castling_rooks, en_passant or 0)


def bitboards_of(placement: str) -> tuple[int, ...]:
    """The pawns, knights, bishops, rooks, queens and kings, and then White's and Black's pieces."""
    if len(ranks := placement.split("/")) != 8:
        raise BadOpening(f"a position has 8 ranks, and {quoted(placement)} has {len(ranks)}")
    packed = 0
    for rank in ranks:
        packed = packed << 8 | _rank(rank)
    return _BITBOARDS.unpack(packed.to_bytes(_BITBOARDS.size, "little"))


def _board_with(placement: str) -> chess.Board:
    board = chess.Board(None)
    *kinds, white, black = bitboards_of(placement)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = kinds
    board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK], board.occupied = white, black, white | black
    return board


@lru_cache(maxsize=1 << 16)
def _rank(text: str) -> int:
    """All of `_BITBOARDS` in one number, as if this were the first rank."""
    packed = file = 0
    for letter in text if len(text) <= 8 and _RANK.fullmatch(text) else "":
        if letter.isdigit():
            file += int(letter)
        else:
            kind, colour = _PIECES.index(letter.lower()), len(_PIECES) + letter.islower()
            packed |= (1 << 64 * kind | 1 << 64 * colour) << file
            file += 1
    if file != 8:
        raise BadOpening(f"{quoted(text)} is not a rank of 8 squares")
    return packed


def _counter(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= _MAX_COUNTER_DIGITS):
        raise BadOpening(f"{quoted(text)} is not a count of moves")
    return int(text)
