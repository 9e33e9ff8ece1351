"""What a program used, did wrong and printed in one game: the same JSON in the database and over HTTP."""

from typing import Final, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

MAX_LOG_CHARACTERS: Final = 1 << 16
MAX_MESSAGE_CHARACTERS: Final = 500
OUT_OF_TIME: Final = "ran out of time"

Failure: TypeAlias = Literal["crash", "timeout", "illegal_move"]
"""A broken limit counts as a crash, and an answer that cannot be read as an illegal move."""


class RunReport(BaseModel):
    """One program's part in one game."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1, max_length=100)
    """The player that the program played for."""
    cpu_ms: int = Field(ge=0, lt=2**53)
    """Of all its processes, start-up included."""
    peak_memory_bytes: int = Field(ge=0, lt=2**53)
    broken_limit: str = Field("", max_length=MAX_MESSAGE_CHARACTERS)
    """Completes "the program ...": `used more than 1,024 MB of memory`."""
    fault: str = Field("", max_length=MAX_MESSAGE_CHARACTERS)
    """Anything else that went wrong, in the same form: `exited with status 1`."""
    fault_kind: Failure = "crash"
    """It means nothing without a fault."""
    log: str = Field("", max_length=MAX_LOG_CHARACTERS)

    @property
    def failure(self) -> str:
        """The one thing to tell, if anything went wrong."""
        return self.broken_limit or self.fault

    def out_of_time(self) -> "RunReport":
        """For a program that answered late, while the others played on, so that only the hall has noticed."""
        return self if self.failure else self.model_copy(update={"fault": OUT_OF_TIME, "fault_kind": "timeout"})
