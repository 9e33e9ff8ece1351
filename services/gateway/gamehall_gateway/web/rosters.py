"""Reads a roster for the site's form, so that the site and the command line never disagree about one."""

import asyncio

from aiohttp import web
from pydantic_core import to_json

from gamehall_gateway.web import arguments
from gamehall_gateway.web.api import ask_personally
from gamehall_proto.errors import HallError
from gamehall_proto.roster.people import read_people
from gamehall_proto.tournament import MAX_ENTRANTS


def routes() -> list[web.RouteDef]:
    return [web.post("/api/rosters/read", _read)]


async def _read(request: web.Request) -> web.Response:
    given = await arguments.read(request, arguments.RosterText)
    await ask_personally(request, "admin_token.check", {})
    return web.Response(body=await asyncio.to_thread(_people_in, **given), content_type="application/json")


def _people_in(text: str, name_column: str) -> bytes:
    try:
        people, notes = read_people(text, name_column)
    except ValueError as error:
        raise HallError("bad_request", str(error).replace("with --name-column", "as the column of names")) from None
    if len(people) > MAX_ENTRANTS:
        raise HallError("too_large", f"a tournament has at most {MAX_ENTRANTS} entrants, not {len(people)}")
    shown = [{"name": each.name, **each.profile().model_dump(exclude={"public"})} for each in people]
    return to_json({"people": shown, "notes": notes})
