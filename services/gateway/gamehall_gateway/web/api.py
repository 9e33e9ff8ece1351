"""The HTTP API. Each route puts one query to the matchmaker, which checks the admin token where one is needed."""

import secrets
from collections.abc import Callable
from datetime import datetime
from importlib.metadata import version
from typing import Annotated, Any, Final

from aiohttp import web
from aiohttp.helpers import content_disposition_header
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import from_json, to_json

from gamehall_games.game import MAX_SEATS
from gamehall_gateway.web.bridge import BRIDGE
from gamehall_proto.errors import STATUS, HallError
from gamehall_proto.tournament import MAX_NOTE_CHARACTERS

_VERSION: Final = version("gamehall")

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


_ROUTES: Final[list[tuple[Callable[[str, Handler], web.RouteDef], str, str, type[Arguments]]]] = [
    (web.get, "/api/live", "live", PagedByKind),
    (web.get, "/api/live/{game}", "live.game", OneGame),
    (web.get, "/api/players", "players", Paged),
    (web.get, "/api/tables", "tables", Paged),
    (web.post, "/api/tables/{table}/start", "table.start", TableStart),
    (web.get, "/api/tournaments", "tournaments", Paged),
    (web.post, "/api/tournaments", "tournament.create", NewTournament),
    (web.get, "/api/tournaments/{tournament}", "tournament", OneTournament),
    (web.post, "/api/tournaments/{tournament}/start", "tournament.start", OneTournament),
    (web.post, "/api/tournaments/{tournament}/cancel", "tournament.cancel", Intervention),
    (web.get, "/api/tournaments/{tournament}/check-in", "tournament.check_in", OneTournament),
    (web.post, "/api/tournaments/{tournament}/pause", "tournament.pause", Intervention),
    (web.post, "/api/tournaments/{tournament}/resume", "tournament.resume", Intervention),
    (web.post, "/api/tournaments/{tournament}/withdraw", "tournament.withdraw", OnEntrant),
    (web.post, "/api/tournaments/{tournament}/admit", "tournament.admit", OnEntrant),
    (web.post, "/api/tournaments/{tournament}/replay", "tournament.replay", OnPairing),
    (web.post, "/api/tournaments/{tournament}/result", "tournament.result", NewResult),
    (web.get, "/api/games", "record.games", GameFilter),
    (web.get, "/api/games/{game}", "record.replay", Replay),
    (web.get, "/api/games/{game}/export", "record.export", Export),
    (web.get, "/api/ratings", "record.ratings", PagedByKind),
    (web.post, "/api/players", "players.register", Registration),
    (web.post, "/api/players/kick", "players.kick", Kick),
    (web.post, "/api/players/mute", "players.mute", Mute),
    (web.post, "/api/connections", "connections", Credentials),
    (web.get, "/api/connections", "connections.any", OnePlayer),
    (web.post, "/api/drain", "drain", Drain),
    (web.post, "/api/admin-token", "admin_token.replace", AdminToken),
]


def routes() -> list[web.RouteDef]:
    download = web.get("/api/games/{game}/download", _handler("record.export", Export, _as_file))
    return [
        download,
        web.get("/api/hall", _hall),
        *(method(path, _handler(topic, arguments)) for method, path, topic, arguments in _ROUTES),
    ]


async def _hall(request: web.Request) -> web.Response:
    bridge = request.app[BRIDGE]
    settings = bridge.settings
    return _as_json(
        {
            "version": _VERSION,
            "ports": settings.open_ports(),
            "tls": settings.tls.certificate_file is not None,
            "registered_only": settings.access.registered_only,
            "games": await bridge.query("kinds", {}),
        }
    )


def _as_json(body: Any, status: int = 200) -> web.Response:
    return web.Response(status=status, body=to_json(body), content_type="application/json")


def _as_file(export: Any) -> web.Response:
    disposition = content_disposition_header("attachment", filename=export["file"])
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return web.Response(text=export["text"], headers=headers)


def _handler(topic: str, arguments: type[Arguments], respond: Callable[[Any], web.Response] = _as_json) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        try:
            given = await _read(request, arguments)
            if token := request.headers.get("Authorization", "").removeprefix("Bearer ").strip():
                given["admin_token"] = token.encode("ascii", "replace").decode()
            return respond(await request.app[BRIDGE].query(topic, given))
        except HallError as error:
            status = 503 if error.code == "unavailable" else STATUS[error.code]
            return _as_json({"error": error.code, "message": str(error)}, status)

    return handle


async def _read(request: web.Request, arguments: type[Arguments]) -> dict[str, Any]:
    try:
        body = from_json(await request.read() or b"{}", allow_inf_nan=False)
        return arguments.model_validate({**request.query, **body, **request.match_info}).model_dump()
    except ValidationError as error:
        first = error.errors()[0]
        raise HallError("bad_request", f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (ValueError, TypeError):
        raise HallError("bad_request", "the body is not a JSON object") from None
