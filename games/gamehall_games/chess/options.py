"""The options of chess: the clocks, and where the game starts."""

import chess
from pydantic import Field, ValidationInfo, field_validator

from gamehall_games.chess.endings import outcome_of
from gamehall_games.chess.notation import read_move
from gamehall_games.game import WEEK_S, IllegalAction, Json, Options
from gamehall_games.opening_moves import opening_moves_field, split_opening


class ChessOptions(Options):
    move_timeout_s: float = Field(0, ge=0, le=WEEK_S, description="Time for one move; 0 for no limit")
    clock_s: float = Field(900, ge=0, le=WEEK_S, description="Time for all of a player's moves; 0 for no limit")
    increment_s: float = Field(10, ge=0, le=3600, description="Added to a player's clock after each move")
    chess960: bool = Field(
        False, exclude_if=lambda is_on: not is_on, description="Castling is by the rules of Chess960"
    )
    fen: str = Field(chess.STARTING_FEN, max_length=120, description="The starting position")
    moves: str = opening_moves_field()

    @field_validator("fen")
    @classmethod
    def _is_playable(cls, fen: str, info: ValidationInfo) -> str:
        board = chess.Board(fen, chess960=info.data.get("chess960", False))
        check_playable(board)
        return board.fen()

    @field_validator("moves")
    @classmethod
    def _are_legal(cls, moves: str, info: ValidationInfo) -> str:
        if not moves or "fen" not in info.data:
            return ""
        board = chess.Board(info.data["fen"], chess960=info.data.get("chess960", False))
        for ply, text in enumerate(split_opening(moves), 1):
            try:
                board.push(read_move(board, text))
            except IllegalAction as error:
                raise ValueError(f"ply {ply}: {error}") from None
            if outcome := outcome_of(board):
                raise ValueError(f"the game is already over after ply {ply}: {outcome.reason}")
        return " ".join(move.uci() for move in board.move_stack)

    def board(self) -> chess.Board:
        """The starting position, before `moves`."""
        return chess.Board(self.fen, chess960=self.chess960)

    def traits(self) -> dict[str, Json]:
        """What a picture of the starting position does not show."""
        board, pictured = self.board(), self.board()
        pictured.set_castling_fen("KQkq")
        lost = "".join(right for right in pictured.castling_xfen().strip("-") if right not in board.castling_xfen())
        square = self.fen.split()[3]
        return {
            "lost_castling_rights": lost or "none",
            "en_passant_square": "none" if square == "-" else square,
            "chess960": self.chess960,
            "moves": self.moves,
        }


def check_playable(board: chess.Board) -> None:
    """Raises `ValueError` unless a game can start from this position."""
    if faults := board.status():
        hint = " (such rights need chess960)" if not board.chess960 and board.has_chess960_castling_rights() else ""
        raise ValueError(f"the position is invalid: {', '.join(str(fault.name).lower() for fault in faults)}{hint}")
    if outcome := outcome_of(board):
        raise ValueError(f"the game is already over: {outcome.reason}")
