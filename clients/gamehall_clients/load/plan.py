"""What a load run is to do."""

import ssl
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gamehall_clients.sdk.connection import DEFAULT_HOST
from gamehall_proto.corral import Dialect
from gamehall_proto.protocols import PROTOCOLS

MAX_PROCESSES = 256
PORT_NAMES = {"corral": "corral", "text": "text", "json": "json_lines"}
"""For each protocol that the bots speak, the name of its port."""
ARRIVALS_PER_S = 2000
_SHORTEST_USUAL_RAMP_S = 2
_WEEK_S = 7 * 24 * 3600


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    host: str = DEFAULT_HOST
    game: str = Field("corral", pattern=r"^\S+$", description="The game to play")
    protocol: Literal["auto", "corral", "json", "text"] = Field(
        "auto", description="auto is corral for Corral, and json for any other game"
    )
    port: int = Field(0, ge=0, le=65535)
    """0 for the protocol's usual one."""
    bots: int = Field(1000, ge=1, le=1_000_000, description="Bots that play at once")
    think_ms: float = Field(100, ge=0, le=3_600_000, description="How long a bot waits before each move")
    ramp_s: float = Field(
        default_factory=lambda plan: max(_SHORTEST_USUAL_RAMP_S, plan["bots"] / ARRIVALS_PER_S),
        ge=0,
        le=_WEEK_S,
        description=f"Time over which the bots arrive; by default {_SHORTEST_USUAL_RAMP_S} s, "
        f"or a second for each {ARRIVALS_PER_S:,} bots if that is longer",
    )
    duration_s: float = Field(10, gt=0, le=_WEEK_S, description="Time at full strength, after the ramp")
    stall_s: float = Field(20, gt=0, le=_WEEK_S, description="A longer silence, beyond think time, is an error")
    processes: int = Field(
        0, ge=0, le=MAX_PROCESSES, description="Worker processes; 0 for as many as the descriptor limit needs"
    )
    ask_for_less: bool = Field(
        False, description="JSON bots ask for no echo of their moves, and in a built-in game for no legal moves"
    )
    dialect: Dialect = Dialect()
    tls: bool = False
    tls_ca: Path | None = None
    endings_file: Path | None = None
    """JSON bots add each `end` event that they get to this file, as a line."""

    def tls_context(self) -> ssl.SSLContext | None:
        """Each process makes its own, since a context cannot be pickled."""
        return ssl.create_default_context(cafile=self.tls_ca) if self.tls else None

    @model_validator(mode="before")
    @classmethod
    def _choose_protocol_and_port(cls, fields: dict[str, Any]) -> dict[str, Any]:
        protocol = fields.get("protocol", "auto")
        if protocol == "auto":
            protocol = "corral" if fields.get("game", "corral") == "corral" else "json"
        usual_port = PROTOCOLS[PORT_NAMES[protocol]].default_port if protocol in PORT_NAMES else 0
        return {**fields, "protocol": protocol, "port": fields.get("port") or usual_port}
