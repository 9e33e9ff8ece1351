"""Serves the table of routes, and the few routes that reshape the matchmaker's answer."""

from functools import partial
from importlib.metadata import version
from typing import Final

from aiohttp import web
from aiohttp.helpers import content_disposition_header
from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_competitions.formats import FORMATS, TABLE_FORMATS
from gamehall_competitions.formats.format import Format
from gamehall_competitions.rules import RULES
from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.endpoint import Endpoint, Method
from gamehall_gateway.web.files import revalidated
from gamehall_gateway.web.headers import ONLY_A_PICTURE
from gamehall_gateway.web.paced_queries import QUERIES
from gamehall_gateway.web.reads import Answer
from gamehall_gateway.web.routes import ROUTES
from gamehall_proto.protocols import PROTOCOLS
from gamehall_proto.queries.base import NEEDS_TOKEN, MatchmakerRequest
from gamehall_proto.queries.games import GetEmblem, GetRenderer, ListKinds
from gamehall_proto.queries.record import ExportGame

_VERSION: Final = version("gamehall")
_SVG: Final = "image/svg+xml"


def endpoints(settings: Settings) -> list[Endpoint]:
    return [
        Endpoint(
            "GET", "/api/hall", partial(_hall, settings), "Get the hall's title, ports, games, formats and rules."
        ),
        *(query_endpoint(*route) for route in ROUTES),
        Endpoint(
            "GET",
            "/api/games/{game}/download",
            _download,
            "Download a finished game as a file.",
            ExportGame,
            content_type="text/plain",
        ),
        Endpoint(
            "GET", "/renderers/{kind}.js", _renderer, GetRenderer.summary(), GetRenderer, content_type="text/javascript"
        ),
        Endpoint("GET", "/emblems/{kind}.svg", _emblem, GetEmblem.summary(), GetEmblem, content_type=_SVG),
    ]


def query_endpoint(method: Method, path: str, request_type: type[MatchmakerRequest]) -> Endpoint:
    if request_type.access == "internal":
        raise ValueError(f"{request_type.__name__} is internal, so it cannot have the route {path}")

    async def answer(request: web.Request) -> web.Response:
        query = await read_arguments(request, request_type)
        return web.Response(body=(await request.app[QUERIES].ask(request, query)).body, content_type="application/json")

    token = request_type.access if request_type.access in NEEDS_TOKEN else None
    return Endpoint(method, path, answer, request_type.summary(), request_type, token=token)


async def _hall(settings: Settings, request: web.Request) -> web.Response:
    kinds = await request.app[QUERIES].ask(request, await read_arguments(request, ListKinds))
    ports, games = settings.outer_ports(), from_json(kinds.body)
    other_games = {kind: about for kind, about in games.items() if not about.pop("hosted", True)}
    hall = {
        "version": _VERSION,
        "title": settings.title,
        "welcome": settings.welcome,
        "ports": ports,
        "protocols": {name: {"title": PROTOCOLS[name].title, "summary": PROTOCOLS[name].summary} for name in ports},
        "tls": settings.tls.certificate_file is not None,
        "registered_only": settings.access.registered_only,
        "site_is_public": bool(settings.web.names or settings.web.origins) or settings.is_exposed("web"),
        "watch_only": settings.web.watch_only,
        "games": {kind: about for kind, about in games.items() if kind not in other_games},
        "other_games": other_games,
        "formats": _described(FORMATS),
        "table_formats": _described(TABLE_FORMATS),
        "rules": {
            name: {
                "summary": its.summary,
                "has_default_players": its.has_default_players,
                "suits_tables": its.suits_tables,
            }
            for name, its in RULES.items()
        },
    }
    return web.Response(body=to_json(hall), content_type="application/json")


def _described(formats: dict[str, type[Format]]) -> dict[str, object]:
    return {name: {"summary": its.summary, "takes_rounds": its.takes_rounds} for name, its in formats.items()}


async def _download(request: web.Request) -> web.Response:
    file = await request.app[QUERIES].ask(request, await read_arguments(request, ExportGame), _exported_file)
    headers = {"Content-Disposition": content_disposition_header("attachment", filename=file.name)}
    return web.Response(body=file.body, content_type="text/plain", charset="utf-8", headers=headers)


def _exported_file(encoded: bytes) -> Answer:
    export = from_json(encoded)
    return Answer(export["text"].encode(), export["file"])


async def _renderer(request: web.Request) -> web.Response:
    source = await request.app[QUERIES].ask(request, await read_arguments(request, GetRenderer), _source_file)
    return revalidated(request, source.body, "text/javascript")


async def _emblem(request: web.Request) -> web.Response:
    source = await request.app[QUERIES].ask(request, await read_arguments(request, GetEmblem), _source_file)
    response = revalidated(request, source.body, _SVG)
    response.headers["Content-Security-Policy"] = ONLY_A_PICTURE
    return response


def _source_file(encoded: bytes) -> Answer:
    return Answer(from_json(encoded).encode())
