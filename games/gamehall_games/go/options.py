"""The options of Go: the board, the scoring, and where the game starts."""

from pydantic import Field, ValidationInfo, field_validator

from gamehall_games.game import WEEK_S, IllegalAction, Json, Options
from gamehall_games.go.board import MAX_SIZE, MIN_SIZE
from gamehall_games.go.position import Position
from gamehall_games.opening_moves import opening_moves_field, split_opening


class GoOptions(Options):
    move_timeout_s: float = Field(60, ge=0, le=WEEK_S, description="Time for one move; 0 for no limit")
    size: int = Field(9, ge=MIN_SIZE, le=MAX_SIZE, description="The number of rows and of columns")
    komi: float = Field(0, ge=-361, le=361, description="Added to White's score")
    max_moves: int = Field(1000, ge=1, le=5000, description="The game is scored as it stands after this many moves")
    moves: str = opening_moves_field()

    @field_validator("moves")
    @classmethod
    def _are_legal(cls, text: str, info: ValidationInfo) -> str:
        if not text or not {"size", "komi", "max_moves"} <= info.data.keys():
            return ""
        position, moves = Position(info.data["size"]), split_opening(text)
        for ply, move in enumerate(moves, 1):
            try:
                ending = position.play(move, info.data["max_moves"])
            except IllegalAction as error:
                raise ValueError(f"ply {ply}: {error}") from None
            if ending:
                raise ValueError(f"the game is already over after ply {ply}: {ending}")
        return " ".join(moves)

    def traits(self) -> dict[str, Json]:
        return {"moves": self.moves}
