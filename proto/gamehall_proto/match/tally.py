"""What a match has come to. Pairs are counted in the order of their numbers, however the games finish."""

from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

Pentanomial: TypeAlias = tuple[int, int, int, int, int]
"""The pairs in which a player had 0, ½, 1, 1½ and 2 points."""
Verdict: TypeAlias = Literal["stronger", "not_stronger", "undecided"]
Cause: TypeAlias = Literal["timeout", "crash", "illegal_move", "limit", "disconnected"]
"""Why a player forfeited a game. To resign is no forfeit."""


class _Counts(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Meeting(_Counts):
    """The counted pairs of two players, as the first of them sees it."""

    players: tuple[int, int]
    """Their places in the roster."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    pentanomial: Pentanomial = (0, 0, 0, 0, 0)
    forfeits: tuple[dict[Cause, int], dict[Cause, int]] = ({}, {})
    """By each of the two."""
    adjudicated: int = 0
    first_pairs: tuple[str, ...] = ()
    """A digest of the opening and moves of each of its first few pairs."""
    distinct: Pentanomial | None = None
    """If its pairs have begun to come again from the first, move for move: the pentanomial until then."""

    @property
    def pairs(self) -> int:
        return sum(self.pentanomial)

    @property
    def games(self) -> int:
        return 2 * self.pairs

    @property
    def evidence(self) -> Pentanomial:
        """What the statistics rest on. A pair that is played over again tells nothing new."""
        return self.distinct or self.pentanomial

    @property
    def repeats(self) -> int:
        return self.pairs - sum(self.evidence)


class Tally(_Counts):
    meetings: list[Meeting]
    """Pair N, counted from 0, is played by meeting `N % len(meetings)`, from opening `N // len(meetings)`."""

    @property
    def pairs(self) -> int:
        return sum(meeting.pairs for meeting in self.meetings)


class Figures(_Counts):
    """What a meeting says of its first player. A figure that the games cannot give is `None`."""

    elo: float | None
    elo_error: float | None
    normalized_elo: float | None
    normalized_elo_error: float | None
    los: float | None
    """From 0 to 1."""
    llr: float | None
    llr_bounds: tuple[float, float] | None
    verdict: Verdict


class Rank(_Counts):
    """One player's row in the ranking of a league or a gauntlet."""

    player: int
    """Its place in the roster."""
    games: int
    points: float
    elo: float | None
    """Above the mean of all the players. `None` until every meeting has a pair."""
    elo_error: float | None
