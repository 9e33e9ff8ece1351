"""The HTTP API. Each route puts one query to the matchmaker, which checks the admin token where one is needed."""

from collections.abc import Callable
from typing import Annotated, Any, Final

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json, to_json

from gamehall_gateway.web.bridge import BRIDGE
from gamehall_proto.errors import STATUS, HallError

Number = Annotated[int, Field(ge=1, lt=2**53)]


class Arguments(BaseModel):
    """A query's arguments, gathered from the path, the query string and a JSON body."""

    model_config = ConfigDict(extra="forbid")


class Paged(Arguments):
    page: Number = 1


class OneTournament(Arguments):
    tournament: Number


class NewTournament(Arguments):
    spec: dict[str, Any]


class Registration(Arguments):
    hashes: dict[str, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(max_length=5000)
    reissue: bool = False


_ROUTES: Final[list[tuple[Callable[[str, Handler], web.RouteDef], str, str, type[Arguments]]]] = [
    (web.get, "/api/tournaments", "tournaments", Paged),
    (web.post, "/api/tournaments", "tournament.create", NewTournament),
    (web.get, "/api/tournaments/{tournament}", "tournament", OneTournament),
    (web.post, "/api/tournaments/{tournament}/start", "tournament.start", OneTournament),
    (web.post, "/api/tournaments/{tournament}/cancel", "tournament.cancel", OneTournament),
    (web.post, "/api/players", "players.register", Registration),
]


def routes() -> list[web.RouteDef]:
    return [method(path, _handler(topic, arguments)) for method, path, topic, arguments in _ROUTES]


def _handler(topic: str, arguments: type[Arguments]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        try:
            given = await _read(request, arguments)
            if token := request.headers.get("Authorization", "").removeprefix("Bearer ").strip():
                given["admin_token"] = token.encode("ascii", "replace").decode()
            status, body = 200, await request.app[BRIDGE].query(topic, given)
        except HallError as error:
            status = 503 if error.code == "unavailable" else STATUS[error.code]
            body = {"error": error.code, "message": str(error)}
        return web.Response(status=status, body=to_json(body), content_type="application/json")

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
