"""Passes the ordinary lines of an EPD book without setting up a board, which is several times as fast.

It never refuses a line. Whatever it does not pass, such as a check or a promoted piece, is read in full.
"""

import re
from functools import lru_cache
from typing import Final

import chess

from gamehall_clients.books.formats.chess_positions import bitboards_of, packed_position

_OPERATION: Final = r'hmvc \d\d?|fmvn \d{1,6}|(?!hmvc|fmvn|moves)[a-z]\w* (?:"[^"\n]*"|[\w+#=.-]+)'
_LINE: Final = re.compile(
    rf"([\w/]+) ([wb]) (?:-|(?=\w)([KQA-H]{{0,2}})([kqa-h]{{0,2}})) -(?: \d\d? \d{{1,6}})?(?: (?:{_OPERATION});)* *\n",
    re.ASCII,
)


def plain_position(text: str, *, chess960: bool) -> bytes | None:
    """What `position_of` would give, if the line passes. Raises `BadOpening` for a malformed rank."""
    if not (line := _LINE.match(text)):
        return None
    placement, side, white_rights, black_rights = line.groups()
    pawns, knights, bishops, rooks, queens, kings, white, black = bitboards = bitboards_of(placement)
    occupied, unpinned = white | black, 0
    for colour, ours in ((chess.WHITE, white), (chess.BLACK, black)):
        if (
            (kings & ours).bit_count() != 1
            or (pawns & ours).bit_count() > 8
            or (knights & ours).bit_count() > 2
            or (bishops & ours & chess.BB_LIGHT_SQUARES).bit_count() > 1
            or (bishops & ours & chess.BB_DARK_SQUARES).bit_count() > 1
            or (rooks & ours).bit_count() > 2
            or (queens & ours).bit_count() > 1
        ):
            return None
        king = (kings & ours).bit_length() - 1
        diagonal = chess.BB_DIAG_ATTACKS[king][chess.BB_DIAG_MASKS[king] & occupied]
        straight = chess.BB_RANK_ATTACKS[king][chess.BB_RANK_MASKS[king] & occupied]
        straight |= chess.BB_FILE_ATTACKS[king][chess.BB_FILE_MASKS[king] & occupied]
        if (occupied ^ ours) & (
            diagonal & (bishops | queens)
            | straight & (rooks | queens)
            | chess.BB_KNIGHT_ATTACKS[king] & knights
            | chess.BB_KING_ATTACKS[king] & kings
            | chess.BB_PAWN_ATTACKS[colour][king] & pawns
        ):
            return None
        unpinned |= pawns & ours & ~(diagonal | straight)
    pawn_steps = (unpinned & white) << 8 if side == "w" else (unpinned & black) >> 8
    white_rooks = _rooks(white_rights, placement.rpartition("/")[2], chess960) if white_rights else 0
    black_rooks = _rooks(black_rights.upper(), placement.partition("/")[0].swapcase(), chess960) if black_rights else 0
    if not pawn_steps & ~occupied or pawns & chess.BB_BACKRANKS or white_rooks is None or black_rooks is None:
        return None
    return packed_position(bitboards, side == "w", white_rooks | black_rooks << chess.A8, None)


@lru_cache(maxsize=1 << 14)
def _rooks(rights: str, first_rank: str, chess960: bool) -> int | None:
    """Those that White may castle with, or `None` if it cannot have these rights."""
    board = chess.Board(f"8/8/8/8/8/8/8/{first_rank} w {rights} -", chess960=chess960 or bool(rights.strip("KQ")))
    return board.castling_rights if board.castling_rights == board.clean_castling_rights() else None
