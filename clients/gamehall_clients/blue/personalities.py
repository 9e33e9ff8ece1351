"""A personality is a way to weigh a position. Each judges its own side and the other differently."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Personality:
    attack: int
    """Centipawns for each attack on a square beside the other king."""
    caution: int
    """Centipawns against each attack on a square beside its own king."""
    shelter: int
    """Centipawns for each pawn in front of its own king."""
    advance: int
    """Centipawns for each of its men in the other half of the board."""
    contempt: int
    """A draw is as bad as being this many centipawns behind."""


BALANCED: Final = Personality(attack=7, caution=7, shelter=12, advance=0, contempt=10)
PERSONALITIES: Final[Mapping[str, Personality]] = {
    "aggressive": Personality(attack=18, caution=4, shelter=6, advance=14, contempt=50),
    "balanced": BALANCED,
    "defensive": Personality(attack=2, caution=16, shelter=24, advance=-12, contempt=-10),
}
