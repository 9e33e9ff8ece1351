"""What a quiet position is worth, in centipawns.

Each side gets a middle-game and an endgame score, which are blended by the pieces left. The opening adds development
to the first, and against a bare king only the hunt counts.
"""

from functools import lru_cache
from typing import Final

import chess

from gamehall_clients.blue.personalities import BALANCED, Personality
from gamehall_clients.blue.tables import ENDGAME, FRONT_SPAN, MIDDLE_GAME, NEIGHBOUR_FILES, SHELTER, VALUE, centrality

_FULL_PHASE: Final = 24
_OPENING_MOVES: Final = 12
_TEMPO: Final = 10
_UNDEVELOPED: Final = 12
_BISHOP_PAIR: Final = 30
_OPEN_FILE: Final = 15
_WEAK_PAWN: Final = 12
_PASSED_BY_RANK: Final = (0, 5, 10, 20, 40, 70, 115, 0)
_MOBILITY: Final = (0, 0, 3, 4, 2, 1)
_HUNT: Final = 600
"""More than the hunt's penalties can take away, so that taking the last man is always welcome."""
_HOME_RANK: Final = (chess.BB_RANK_8, chess.BB_RANK_1)
_FAR_HALF: Final = (0xFFFF_FFFF, 0xFFFF_FFFF << 32)
_QUEEN_HOME: Final = (chess.BB_D8, chess.BB_D1)


def evaluate(board: chess.Board, personality: Personality, blue: chess.Color) -> int:
    """For the side on turn, as seen by a Blue who plays the colour `blue`."""
    us, them = board.turn, not board.turn
    for hunter, sign in ((us, 1), (them, -1)):
        if not board.occupied_co[not hunter] & ~board.kings and board.rooks | board.queens:
            return sign * _hunt(board, hunter)
    middle, end = _side(board, blue, personality.attack, personality.shelter, personality.advance)
    other_middle, other_end = _side(board, not blue, personality.caution, BALANCED.shelter, BALANCED.advance)
    minors = (board.knights | board.bishops).bit_count()
    phase = min(_FULL_PHASE, minors + 2 * board.rooks.bit_count() + 4 * board.queens.bit_count())
    score = ((middle - other_middle) * phase + (end - other_end) * (_FULL_PHASE - phase)) // _FULL_PHASE
    leader = board.occupied_co[blue if score > 0 else not blue]
    if not leader & (board.pawns | board.rooks | board.queens) and leader.bit_count() <= 2:
        return 0  # One minor piece cannot mate.
    return (score if us == blue else -score) + _TEMPO


def _side(board: chess.Board, color: chess.Color, attack: int, shelter: int, advance: int) -> tuple[int, int]:
    own, other = board.occupied_co[color], board.occupied_co[not color]
    pawns = board.pawns & own
    middle, end = _pawns(pawns, board.pawns & other, color)
    middle_table, end_table = MIDDLE_GAME[color], ENDGAME[color]
    king = (board.kings & own).bit_length() - 1
    target = chess.BB_KING_ATTACKS[(board.kings & other).bit_length() - 1]
    kinds = (chess.KNIGHT, board.knights), (chess.BISHOP, board.bishops), (chess.ROOK, board.rooks)
    for piece, squares in (*kinds, (chess.QUEEN, board.queens)):
        squares &= own
        while squares:  # A generator of squares would cost a tenth of the search.
            square = squares.bit_length() - 1
            squares ^= 1 << square
            attacks = board.attacks_mask(square)
            mobility = _MOBILITY[piece] * (attacks & ~own).bit_count()
            middle += middle_table[piece][square] + mobility + attack * (attacks & target).bit_count()
            end += end_table[piece][square] + mobility
            if piece == chess.ROOK and not pawns & chess.BB_FILES[square & 7]:
                middle += _OPEN_FILE
    middle += middle_table[chess.KING][king] + shelter * min(3, (pawns & SHELTER[color][king]).bit_count())
    middle += advance * (own & _FAR_HALF[color]).bit_count()
    end += end_table[chess.KING][king]
    if board.fullmove_number <= _OPENING_MOVES:
        sleepers = ((board.knights | board.bishops) & own & _HOME_RANK[color]).bit_count()
        queen_is_out = board.queens & own & ~_QUEEN_HOME[color]
        middle -= _UNDEVELOPED * sleepers * (2 if queen_is_out else 1)
    pair = _BISHOP_PAIR if (board.bishops & own).bit_count() > 1 else 0
    return middle + pair, end + pair


@lru_cache(maxsize=16_384)
def _pawns(own: chess.Bitboard, other: chess.Bitboard, color: chess.Color) -> tuple[int, int]:
    middle = end = 0
    for square in chess.scan_reversed(own):
        file, rank = chess.square_file(square), chess.square_rank(square)
        isolated = not own & NEIGHBOUR_FILES[file]
        doubled = bool(own & chess.BB_FILES[file] & FRONT_SPAN[color][square])
        weakness = _WEAK_PAWN * (isolated + doubled)
        passed = 0 if other & FRONT_SPAN[color][square] else _PASSED_BY_RANK[rank if color else 7 - rank]
        middle += MIDDLE_GAME[color][chess.PAWN][square] - weakness + passed // 3
        end += ENDGAME[color][chess.PAWN][square] - weakness + passed
    return middle, end


def _hunt(board: chess.Board, hunter: chess.Color) -> int:
    """Shrink the bare king's room, drive it to the edge, and bring the other king up."""
    prey_mask = board.occupied_co[not hunter]
    prey, king = chess.msb(prey_mask), chess.msb(board.kings & ~prey_mask)
    material = guarded = 0
    for square in chess.scan_reversed(board.occupied_co[hunter]):
        material += ENDGAME[hunter][chess.PAWN][square] if board.pawns >> square & 1 else 0
        material += VALUE[board.piece_type_at(square) or 0]
        guarded |= board.attacks_mask(square)
    room, grown = 0, prey_mask
    while grown != room:
        room = grown
        row = room | chess.shift_left(room) | chess.shift_right(room)
        grown = room | (row | chess.shift_up(row) | chess.shift_down(row)) & ~guarded
    distance = chess.square_manhattan_distance(king, prey)
    return _HUNT + material - 4 * room.bit_count() - 14 * centrality(prey) - 10 * distance
