"""The HTTP API. Each route puts one query to the matchmaker, which checks the admin token where one is needed."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Final

from aiohttp import web
from aiohttp.helpers import content_disposition_header
from pydantic_core import from_json, to_json

from gamehall_competitions.formats import FORMATS
from gamehall_competitions.rules import RULES
from gamehall_games.game import Json
from gamehall_gateway.web import arguments
from gamehall_gateway.web.arguments import Arguments
from gamehall_gateway.web.bridge import BRIDGE
from gamehall_gateway.web.files import revalidated
from gamehall_gateway.web.guards import VISITOR
from gamehall_gateway.web.lanes import LANES
from gamehall_gateway.web.reads import Answer
from gamehall_proto.protocols import PROTOCOLS

_VERSION: Final = version("gamehall")

_PUBLIC: Final[list[tuple[str, str, type[Arguments]]]] = [
    ("/api/live", "live", arguments.PagedByKind),
    ("/api/live/{game}", "live.game", arguments.OneGame),
    ("/api/players", "players", arguments.Paged),
    ("/api/tables", "tables", arguments.Paged),
    ("/api/tournaments", "tournaments", arguments.Paged),
    ("/api/tournaments/{tournament}", "tournament", arguments.OneTournament),
    ("/api/tournaments/{tournament}/public-names", "record.public_names", arguments.OneTournament),
    ("/api/games", "record.games", arguments.GameFilter),
    ("/api/games/{game}", "record.replay", arguments.Replay),
    ("/api/games/{game}/export", "record.export", arguments.Export),
    ("/api/ratings", "record.ratings", arguments.RatingFilter),
]
"""Reads whose answer is the same for everyone."""

_PERSONAL: Final[list[tuple[Callable[..., web.RouteDef], str, str, type[Arguments]]]] = [
    (web.post, "/api/tables/{table}/start", "table.start", arguments.TableStart),
    (web.post, "/api/tournaments", "tournament.create", arguments.NewTournament),
    (web.post, "/api/tournaments/{tournament}/start", "tournament.start", arguments.OneTournament),
    (web.post, "/api/tournaments/{tournament}/cancel", "tournament.cancel", arguments.Intervention),
    (web.get, "/api/tournaments/{tournament}/check-in", "tournament.check_in", arguments.OneTournament),
    (web.post, "/api/tournaments/{tournament}/pause", "tournament.pause", arguments.Intervention),
    (web.post, "/api/tournaments/{tournament}/resume", "tournament.resume", arguments.Intervention),
    (web.post, "/api/tournaments/{tournament}/withdraw", "tournament.withdraw", arguments.OnEntrant),
    (web.post, "/api/tournaments/{tournament}/admit", "tournament.admit", arguments.OnEntrant),
    (web.post, "/api/tournaments/{tournament}/replay", "tournament.replay", arguments.OnPairing),
    (web.post, "/api/tournaments/{tournament}/result", "tournament.result", arguments.NewResult),
    (web.post, "/api/players", "players.register", arguments.Registration),
    (web.get, "/api/accounts", "record.accounts", arguments.Paged),
    (web.post, "/api/profiles", "profiles.set", arguments.Profiles),
    (web.post, "/api/tournaments/{tournament}/profiles", "profiles.set", arguments.EntrantProfiles),
    (web.get, "/api/tournaments/{tournament}/profiles", "record.profiles", arguments.PagedEntrants),
    (web.get, "/api/tournaments/{tournament}/full-names", "record.full_names", arguments.OneTournament),
    (web.post, "/api/players/remove", "players.remove", arguments.OnePlayer),
    (web.post, "/api/players/kick", "players.kick", arguments.Kick),
    (web.post, "/api/players/mute", "players.mute", arguments.Mute),
    (web.post, "/api/connections", "connections", arguments.Credentials),
    (web.get, "/api/connections", "connections.any", arguments.OnePlayer),
    (web.post, "/api/drain", "drain", arguments.Drain),
    (web.post, "/api/admin-token", "admin_token.replace", arguments.AdminToken),
    (web.post, "/api/demonstrations", "demonstration", arguments.OneKind),
]


def routes() -> list[web.RouteDef]:
    return [
        web.get("/api/hall", _hall),
        web.get("/api/games/{game}/download", _download),
        web.get("/renderers/{kind}.js", _renderer),
        *(web.get(path, partial(_public, topic, takes)) for path, topic, takes in _PUBLIC),
        *(method(path, partial(_personal, topic, takes)) for method, path, topic, takes in _PERSONAL),
    ]


async def ask_personally(request: web.Request, topic: str, given: dict[str, Json]) -> bytes:
    """Put a query whose answer is not shared, with any admin token that the request bears."""
    if token := request.headers.get("Authorization", "").removeprefix("Bearer ").strip():
        given["admin_token"] = token.encode("ascii", "replace").decode()

    async def fetch() -> Answer:
        return Answer(await request.app[BRIDGE].query(topic, given))

    return (await request.app[LANES].personal.read(request[VISITOR], object(), fetch)).body


async def _public(topic: str, takes: type[Arguments], request: web.Request) -> web.Response:
    return _as_json((await _share(request, topic, takes)).body)


async def _personal(topic: str, takes: type[Arguments], request: web.Request) -> web.Response:
    return _as_json(await ask_personally(request, topic, await arguments.read(request, takes)))


async def _hall(request: web.Request) -> web.Response:
    settings = request.app[BRIDGE].settings
    ports = settings.open_ports()
    hall = {
        "version": _VERSION,
        "ports": ports,
        "protocols": {name: {"title": PROTOCOLS[name].title, "summary": PROTOCOLS[name].summary} for name in ports},
        "tls": settings.tls.certificate_file is not None,
        "registered_only": settings.access.registered_only,
        "games": from_json((await _share(request, "kinds", Arguments)).body),
        "formats": {name: {"summary": its.summary, "takes_rounds": its.takes_rounds} for name, its in FORMATS.items()},
        "rules": {
            name: {"summary": its.summary, "has_default_players": its.has_default_players}
            for name, its in RULES.items()
        },
    }
    return _as_json(to_json(hall))


async def _download(request: web.Request) -> web.Response:
    file = await _share(request, "record.export", arguments.Export, _exported_file)
    headers = {"Content-Disposition": content_disposition_header("attachment", filename=file.name)}
    return web.Response(body=file.body, content_type="text/plain", charset="utf-8", headers=headers)


def _exported_file(spelt: bytes) -> Answer:
    export = from_json(spelt)
    return Answer(export["text"].encode(), export["file"])


async def _renderer(request: web.Request) -> web.Response:
    source = await _share(request, "renderer", arguments.OneKind, _source_file)
    return revalidated(request, source.body, "text/javascript")


def _source_file(spelt: bytes) -> Answer:
    return Answer(from_json(spelt).encode())


async def _share(
    request: web.Request, topic: str, takes: type[Arguments], convert: Callable[[bytes], Answer] = Answer
) -> Answer:
    """The matchmaker's JSON is converted once for all who share it."""
    given = await arguments.read(request, takes)

    async def fetch() -> Answer:
        return convert(await request.app[BRIDGE].query(topic, given))

    return await request.app[LANES].of(topic).read(request[VISITOR], (topic, convert, to_json(given)), fetch)


def _as_json(body: bytes) -> web.Response:
    return web.Response(body=body, content_type="application/json")
