"""What bots count, in a form whose size does not grow with the length of a run."""

import math
from collections import Counter
from dataclasses import dataclass, field

from gamehall_proto.escapes import escaped

_BUCKETS_PER_E_FOLD = 50
"""Makes a latency bucket 2% wide."""
_SHORTEST_S = 1e-6
_MAX_EXAMPLE_CHARACTERS = 200


@dataclass(slots=True)
class Tally:
    playing: int = 0
    bots_played: int = 0
    games: int = 0
    moves: int = 0
    longest_pause_s: float = 0
    silence_s: float = 0
    longest_relay_s: float = 0
    relays: Counter[int] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def count_error(self, cause: str, detail: str) -> None:
        self.errors[cause] += 1
        self.examples.setdefault(cause, escaped(detail[:_MAX_EXAMPLE_CHARACTERS]))  # It may quote the hall.

    def count_relay(self, seconds: float) -> None:
        self.relays[round(math.log(max(seconds, _SHORTEST_S)) * _BUCKETS_PER_E_FOLD)] += 1
        self.longest_relay_s = max(self.longest_relay_s, seconds)

    def relay_percentile_s(self, percent: float) -> float:
        remaining = self.relays.total() * percent / 100
        for bucket in sorted(self.relays):
            remaining -= self.relays[bucket]
            if remaining <= 0:
                return min(math.exp(bucket / _BUCKETS_PER_E_FOLD), self.longest_relay_s)
        return self.longest_relay_s

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            playing=self.playing + other.playing,
            bots_played=self.bots_played + other.bots_played,
            games=self.games + other.games,
            moves=self.moves + other.moves,
            longest_pause_s=max(self.longest_pause_s, other.longest_pause_s),
            silence_s=max(self.silence_s, other.silence_s),
            longest_relay_s=max(self.longest_relay_s, other.longest_relay_s),
            relays=self.relays + other.relays,
            errors=self.errors + other.errors,
            examples=other.examples | self.examples,
        )
