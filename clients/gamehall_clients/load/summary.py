"""The result of a load run, or of its course so far."""

from typing import Self

from pydantic import BaseModel, Field

from gamehall_clients.load.tally import Tally


class Latency(BaseModel):
    """One way: from a bot's write of a move to its opponent's read of the new position."""

    samples: int
    p50: float
    p90: float
    p99: float
    max: float

    @classmethod
    def of(cls, tally: Tally) -> Self | None:
        if not tally.relays:
            return None
        p50, p90, p99 = (round(tally.relay_percentile_s(percent) * 1000, 3) for percent in (50, 90, 99))
        return cls(samples=tally.relays.total(), p50=p50, p90=p90, p99=p99, max=round(tally.longest_relay_s * 1000, 3))


class Summary(BaseModel):
    bots: int
    processes: int
    elapsed_s: float
    playing: int
    """Bots in a game at the last count."""
    peak_playing: int
    """The most bots in a game at once, counted four times a second."""
    bots_played: int
    """Bots that were in a game at some time."""
    games: int
    """Games played to their end."""
    moves: int
    moves_per_s: float
    """Since the end of the ramp."""
    relay_ms: Latency | None
    longest_pause_ms: float
    """The longest that a bot in a game waited for the hall, less its opponent's think time."""
    silence_s: float = Field(0, exclude=True)
    """Every game that is in play has been heard from within this time."""
    errors: dict[str, int]
    """How many there were of each cause."""
    error_examples: dict[str, str]
