"""What the hall tells whoever runs a match."""

from pydantic import BaseModel

from gamehall_proto.match.tally import Tally
from gamehall_proto.tournament import Status


class MatchProgress(BaseModel):
    revision: int
    """It changes whenever the rest does."""
    status: Status
    games: int
    """As in its terms. A verdict without a test needs them all."""
    tally: Tally
    """As it is stored, so the record has every game of these pairs."""
    next_opening: int
    """The first that the hall lacks. It forgets them all when it restarts, and when the match is paused."""
    openings_wanted: int
    """How many it would take now."""
    programs_wanted: list[str] = []
    """The digests of those that the hall lacks. It keeps none of a match that is over."""
    playing: list[int]
    """The games that are live."""
    waiting_for: str
    """Why it cannot go on by itself just now, as a sentence. The hall pauses a match that would only fail again."""
