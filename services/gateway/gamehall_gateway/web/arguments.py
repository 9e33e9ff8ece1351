"""What each route of the HTTP API takes, and the reading of it from a request."""

import secrets
from datetime import datetime
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import from_json

from gamehall_proto.errors import HallError
from gamehall_proto.roster.profile import Profile
from gamehall_proto.seats import MAX_SEATS
from gamehall_proto.tournament import MAX_NOTE_CHARACTERS

Number = Annotated[int, Field(ge=1, lt=2**53)]
Word = Annotated[str, Field(min_length=1, max_length=100)]
Nonce = Annotated[str, Field(min_length=1, max_length=64)]


class Arguments(BaseModel):
    """A query's arguments, gathered from the path, the query string and a JSON body."""

    model_config = ConfigDict(extra="forbid")


class Paged(Arguments):
    page: Number = 1


class OneGame(Arguments):
    game: Number


class OneKind(Arguments):
    kind: Word


class OneTournament(Arguments):
    tournament: Number


class TableStart(Arguments):
    table: Number
    house: int = Field(0, ge=0, lt=MAX_SEATS)


class NewTournament(Arguments):
    spec: dict[str, Any]
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class Intervention(OneTournament):
    note: str = Field("", max_length=MAX_NOTE_CHARACTERS)
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class OnEntrant(Intervention):
    name: Word


class OnPairing(Intervention):
    names: tuple[Word, Word]
    round: Number | None = None
    leg: Number | None = None


class NewResult(OnPairing):
    points: tuple[float, float]

    @field_validator("points")
    @classmethod
    def _is_a_result(cls, points: tuple[float, float]) -> tuple[float, float]:
        if points not in ((1, 0), (0, 1), (0.5, 0.5), (0, 0)):
            raise ValueError("a result is [1, 0], [0, 1], [0.5, 0.5] or [0, 0]")
        return points


class Registration(Arguments):
    hashes: dict[str, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(max_length=5000)
    reissue: bool = False


class Profiles(Arguments):
    profiles: dict[str, Profile] = Field(max_length=5000)


class EntrantProfiles(Profiles, OneTournament):
    pass


class PagedEntrants(Paged, OneTournament):
    pass


class RosterText(Arguments):
    text: str
    name_column: str = Field("", max_length=200)


class OnePlayer(Arguments):
    name: Word


class Credentials(OnePlayer):
    token: str = Field("", max_length=200)


class Kick(OnePlayer):
    reason: str = Field("", max_length=200)


class Mute(OnePlayer):
    muted: bool = True


class Drain(Arguments):
    draining: bool = True


class AdminToken(Arguments):
    token: str = Field(pattern="^[0-9a-f]{32,128}$")


class GameFilter(Arguments):
    kind: Word | None = None
    player: Word | None = None
    tournament: Number | None = None
    reason: Word | None = None
    since: datetime | None = None
    cursor: Number | None = None
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class Replay(Arguments):
    game: Number
    start: Annotated[int, Field(ge=0, lt=2**31)] = 0


class Export(Arguments):
    game: Number
    format: Word | None = None


class PagedByKind(Paged):
    kind: Word | None = None


class RatingFilter(PagedByKind):
    player: Word | None = None


async def read(request: web.Request, arguments: type[Arguments]) -> dict[str, Any]:
    if "token" in request.query:
        raise HallError("bad_request", "a token goes in the body: proxies and browsers keep URLs")
    try:
        body = from_json(await request.read() or b"{}", allow_inf_nan=False)
        return arguments.model_validate({**request.query, **body, **request.match_info}).model_dump()
    except ValidationError as error:
        first = error.errors()[0]
        raise HallError("bad_request", f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (web.RequestPayloadError, ConnectionError) as error:
        # The request keeps this error, whose traceback keeps the request's bytes until a rare garbage collection.
        error.__traceback__ = None
        raise HallError("bad_request", "the body is cut short or wrongly encoded") from None
    except (ValueError, TypeError):
        raise HallError("bad_request", "the body is not a JSON object") from None
