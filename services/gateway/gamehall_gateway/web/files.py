"""The site: one page for every path that its router knows, and the files under `/static/`."""

import hashlib
import html
from functools import partial
from importlib.resources import files
from pathlib import PurePath
from typing import Final

from aiohttp import web

SITE: Final = files("gamehall_browser")
PAGES: Final = (
    "/",
    "/games",
    "/games/{game}",
    "/play/{kind}",
    "/tournaments",
    "/tournaments/{tournament}",
    "/tournaments/{tournament}/stage",
    "/players",
    "/leaderboards",
    "/leaderboards/{kind}",
    "/arenas",
    "/arenas/{arena}",
    "/arenas/{arena}/join",
    "/arenas/{arena}/entrant",
    "/arenas/{arena}/games/{game}",
    "/account",
    "/cluster",
)

# The system's own table differs from machine to machine, and a browser refuses a module of the wrong type.
_TYPES: Final = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def routes(title: str) -> list[web.RouteDef]:
    pages, page = {*PAGES, *(f"{path}/" for path in PAGES if path != "/")}, partial(_page, title)
    return [*(web.get(path, page) for path in sorted(pages)), web.get("/static/{name:[a-zA-Z0-9_/.-]+}", _static)]


def index_page(title: str) -> str:
    """The site's one page, with the hall's title wherever the file has the product's name as an element's text."""
    return (SITE / "index.html").read_text(encoding="utf-8").replace(">Gamehall<", f">{html.escape(title)}<")


def revalidated(request: web.Request, body: bytes, content_type: str) -> web.Response:
    """Tagged by content, since an installer may give every release's files the same date."""
    tag = hashlib.blake2b(body, digest_size=12).hexdigest()
    headers = {"ETag": f'"{tag}"', "Cache-Control": "no-cache"}
    if any(known.value == tag for known in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, content_type=content_type, charset="utf-8", headers=headers)


def missing_page(title: str) -> web.Response:
    """The site's router explains."""
    return web.Response(status=404, text=index_page(title), content_type="text/html")


async def _page(title: str, request: web.Request) -> web.Response:
    return revalidated(request, index_page(title).encode(), "text/html")


async def _static(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    content_type = _TYPES.get(PurePath(name).suffix)
    if name.startswith("/") or ".." in name or content_type is None:
        raise web.HTTPNotFound
    try:
        return revalidated(request, (SITE / name).read_bytes(), content_type)
    except OSError:
        raise web.HTTPNotFound from None
