"""What a load run is to do."""

from pydantic import BaseModel, ConfigDict, Field

from gamehall_proto.corral import Dialect

MAX_PROCESSES = 256
_WEEK_S = 7 * 24 * 3600


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    host: str = Field("127.0.0.1", description="The hall's name or address")
    port: int = Field(7401, ge=1, le=65535, description="The port of the game's protocol")
    bots: int = Field(1000, ge=1, le=1_000_000, description="Bots that play at once; a loser connects again")
    think_ms: float = Field(100, ge=0, le=3_600_000, description="How long a bot waits before each move")
    ramp_s: float = Field(2, ge=0, le=_WEEK_S, description="Time over which the bots arrive")
    duration_s: float = Field(10, gt=0, le=_WEEK_S, description="Time at full strength, after the ramp")
    stall_s: float = Field(20, gt=0, le=_WEEK_S, description="A longer silence, beyond think time, is an error")
    processes: int = Field(
        0, ge=0, le=MAX_PROCESSES, description="Worker processes; 0 for as many as the descriptor limit needs"
    )
    game: str = "corral"
    dialect: Dialect = Dialect()
