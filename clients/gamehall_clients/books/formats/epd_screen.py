"""Passes the ordinary lines of an EPD book without setting up a board, which is several times as fast.

It never refuses a line. Whatever it does not pass, such as a check or a promoted piece, is read in full.
"""

import re
from functools import lru_cache
from typing import Final

import chess

from gamehall_clients.books.formats.chess_positions import bitboards_of

_OPERATION: Final = r'hmvc \d\d?|fmvn \d{1,6}|(?!hmvc|fmvn|moves)[a-z]\w* (?:"[^"\n]*"|[\w+#=.-]+)'
_LINE: Final = re.compile(
    rf"([\w/]+) ([wb]) (?:-|(?=\w)([KQA-H]{{0,2}})([kqa-h]{{0,2}})) -(?: \d\d? \d{{1,6}})?(?: (?:{_OPERATION});)* *\n",
    re.ASCII,
)


def is_plainly_playable(text: str, *, chess960: bool) -> bool:
    """Raises `BadOpening` for a malformed rank, as the full reading would."""
    if not (line := _LINE.match(text)):
        return False
    placement, side, white_rights, black_rights = line.groups()
    pawns, knights, bishops, rooks, queens, kings, white, black = bitboards_of(placement)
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
            return False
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
            return False
        unpinned |= pawns & ours & ~(diagonal | straight)
    pawn_steps = (unpinned & white) << 8 if side == "w" else (unpinned & black) >> 8
    return bool(
        pawn_steps & ~occupied
        and not pawns & chess.BB_BACKRANKS
        and (not white_rights or _fit(white_rights, placement.rpartition("/")[2], chess960))
        and (not black_rights or _fit(black_rights.upper(), placement.partition("/")[0].swapcase(), chess960))
    )


@lru_cache(maxsize=1 << 14)
def _fit(rights: str, first_rank: str, chess960: bool) -> bool:
    """Whether White can have these castling rights."""
    board = chess.Board(f"8/8/8/8/8/8/8/{first_rank} w {rights} -", chess960=chess960 or bool(rights.strip("KQ")))
    return board.castling_rights == board.clean_castling_rights()
