"""An arena's starters, as zips. The clients' package makes them, so whoever starts the web worker hands that in."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from aiohttp import web
from aiohttp.helpers import content_disposition_header
from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json, to_json

from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.child_call import call_in_child
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.paced_queries import QUERIES
from gamehall_gateway.web.reads import Answer
from gamehall_proto.arena.spec import ArenaSpec
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import GetArena
from gamehall_proto.queries.base import Number, Word

MAX_MAKING_S: Final = 30
KEPT: Final = 256
_PATH: Final = "/api/arenas/{arena}/starters"
_ZIP: Final = "application/zip"


class StarterMaker(NamedTuple):
    titles: Mapping[str, str]
    """By language."""
    make: Callable[[int, ArenaSpec, str, str], bytes]
    """Of an arena, a language and a folder's name. It runs the game's code, so it is called in a process of its own."""


class WhichStarter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    arena: Number
    language: Word


class Starters:
    def __init__(self, maker: StarterMaker) -> None:
        self._maker = maker
        self._turn = asyncio.Lock()
        self._made: dict[tuple[int, bytes, str], bytes] = {}
        """The latest, by arena, terms and language."""

    def endpoints(self) -> list[Endpoint]:
        summary = "Download a first program for an arena's game and options."
        return [
            Endpoint("GET", _PATH, self._list, "List the languages that an arena has a starter in.", GetArena),
            Endpoint("GET", f"{_PATH}/{{language}}.zip", self._download, summary, WhichStarter, content_type=_ZIP),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        await request.app[QUERIES].ask(request, await read_arguments(request, GetArena), _terms)
        starters = [{"language": language, "title": title} for language, title in self._maker.titles.items()]
        return web.json_response({"starters": starters})

    async def _download(self, request: web.Request) -> web.Response:
        which = await read_arguments(request, WhichStarter)
        if which.language not in self._maker.titles:
            raise HallError("not_found", f"there are starters only in {', '.join(self._maker.titles)}")
        terms = (await request.app[QUERIES].ask(request, GetArena(arena=which.arena), _terms)).body
        key, folder = (which.arena, terms, which.language), f"arena{which.arena}-{which.language}"
        if key not in self._made:
            async with self._turn:
                if key not in self._made:
                    self._made[key] = await self._make(which, ArenaSpec.model_validate_json(terms), folder)
                if len(self._made) > KEPT:
                    del self._made[next(iter(self._made))]
        headers = {"Content-Disposition": content_disposition_header("attachment", filename=f"{folder}.zip")}
        return web.Response(body=self._made[key], content_type=_ZIP, headers=headers)

    async def _make(self, which: WhichStarter, spec: ArenaSpec, folder: str) -> bytes:
        make = self._maker.make
        try:
            return await asyncio.to_thread(call_in_child, MAX_MAKING_S, make, which.arena, spec, which.language, folder)
        except TimeoutError:
            raise HallError("unavailable", f"{spec.game} gave no sample turn in {MAX_MAKING_S} s") from None


def _terms(report: bytes) -> Answer:
    spec = from_json(report)["spec"]
    return Answer(to_json({key: spec[key] for key in ("game", "seats", "options")}))
