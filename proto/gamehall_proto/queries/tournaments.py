"""What anyone can ask about tournaments, and what an organiser can do to them."""

import secrets
import sys
from typing import Annotated, Any, ClassVar, Final, Self, TypeAlias

from pydantic import Field, GetPydanticSchema, model_validator

from gamehall_proto.calls import Call
from gamehall_proto.queries.base import MatchmakerRequest, Number, Paged, SetByGateway, Word
from gamehall_proto.seats import MAX_SEATS
from gamehall_proto.tournament import MAX_ENTRANTS, MAX_GAMES, MAX_NOTE_CHARACTERS, Action, Spec

Nonce: TypeAlias = Annotated[
    str, Field(min_length=1, max_length=64, description="A request that is repeated with it changes nothing more")
]
_DESCRIBED_AS_SPEC: Final = GetPydanticSchema(
    get_pydantic_json_schema=lambda _, describe: describe(Spec.__pydantic_core_schema__)
)


class AboutTournament(MatchmakerRequest, abstract=True):
    tournament: Number


class ListTournaments(Paged, topic="tournaments", access="public"):
    """List the tournaments, the newest first."""


class GetTournament(AboutTournament, topic="tournament", access="public"):
    """Get a tournament's entrants, pairings and standings."""

    max_bytes: SetByGateway[int] = sys.maxsize
    """A longer answer is refused."""


class GetStandings(AboutTournament, topic="tournament.standings", access="public"):
    """Get a tournament's standings as they were after a round."""

    round: Annotated[int, Field(ge=0, le=MAX_GAMES)]


class CreateTournament(MatchmakerRequest, topic="tournament.create", access="admin"):
    """Create a tournament."""

    spec: Annotated[dict[str, Any], _DESCRIBED_AS_SPEC]
    """The matchmaker checks it, together with the game's options."""
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class StartTournament(AboutTournament, topic="tournament.start", access="admin"):
    """Start a tournament."""


class CallGames(AboutTournament, topic="tournament.call", access="admin"):
    """Say which of a tournament's games may start, and learn which are due."""

    calls: Annotated[tuple[Call, ...], Field(max_length=MAX_ENTRANTS)] = ()
    hold_results: bool = Field(False, description="Treat every result as a forfeit is: it counts only if you ask again")


class CheckIn(AboutTournament, topic="tournament.check_in", access="admin"):
    """List which of a tournament's entrants are present, were seen earlier, or were never seen."""


class InterventionRequest(AboutTournament, abstract=True):
    """A change that goes on the tournament's record as an `Intervention`."""

    action: ClassVar[Action]

    note: Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS)] = ""
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class PauseTournament(InterventionRequest, topic="tournament.pause", access="admin"):
    """Pause a tournament."""

    action = "pause"


class ResumeTournament(InterventionRequest, topic="tournament.resume", access="admin"):
    """Resume a paused tournament."""

    action = "resume"


class CancelTournament(InterventionRequest, topic="tournament.cancel", access="admin"):
    """Cancel a tournament."""

    action = "cancel"


class WithdrawEntrant(InterventionRequest, topic="tournament.withdraw", access="admin"):
    """Withdraw an entrant from a tournament."""

    action = "withdraw"

    name: Word


class AdmitEntrant(InterventionRequest, topic="tournament.admit", access="admin"):
    """Admit a late entrant to a tournament, or one who was withdrawn."""

    action = "admit"

    name: Word


class AboutPairing(InterventionRequest, abstract=True):
    names: Annotated[tuple[Word, ...], Field(min_length=2, max_length=MAX_SEATS)]
    round: Number | None = None
    leg: Annotated[Number | None, Field(description="Which of the pairing's games")] = None


class ReplayPairing(AboutPairing, topic="tournament.replay", access="admin"):
    """Have a pairing, or one game of it, played again."""

    action = "replay"


class SetResult(AboutPairing, topic="tournament.result", access="admin"):
    """Set the result of a pairing, or of one game of it."""

    action = "result"

    points: Annotated[tuple[float, float] | None, Field(description="For two, in the order of the names")] = None
    places: Annotated[
        tuple[Annotated[int, Field(ge=0, le=MAX_SEATS)], ...] | None,
        Field(max_length=MAX_SEATS, description="Instead of points, in the order of the names; 0 for a forfeit"),
    ] = None

    @model_validator(mode="after")
    def _is_a_result(self) -> Self:
        if (self.points is None) == (self.places is None):
            raise ValueError("give either points or places")
        if self.points not in (None, (1, 0), (0, 1), (0.5, 0.5), (0, 0)):
            raise ValueError("a result is [1, 0], [0, 1], [0.5, 0.5] or [0, 0]")
        if len(self.points or self.places or ()) != len(self.names):
            raise ValueError(f"give a place for each of the {len(self.names)} names")
        return self
