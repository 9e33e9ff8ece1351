"""Reads a roster for the site's form, so that the site and the command line never disagree about one."""

import asyncio
from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from gamehall_gateway.web.arena_exports import arena_profiles
from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.paced_queries import QUERIES
from gamehall_proto.arena.spec import MAX_ENTRANTS
from gamehall_proto.errors import HallError
from gamehall_proto.queries.hall import CheckAdminToken
from gamehall_proto.roster.people import read_people
from gamehall_proto.roster.profile import Profile
from gamehall_proto.roster.returning import with_names_kept


class RosterText(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    name_column: Annotated[str, Field(max_length=200)] = ""
    arena: Annotated[int, Field(ge=1, lt=2**53)] | None = None
    """The people are to be admitted to it, so those who are in it keep their names."""


def endpoints() -> list[Endpoint]:
    summary = "List the people in a roster, and store nothing."
    return [Endpoint("POST", "/api/rosters/read", _read, summary, RosterText, token="admin")]


async def _read(request: web.Request) -> web.Response:
    roster = await read_arguments(request, RosterText)
    await request.app[QUERIES].ask(request, CheckAdminToken())
    entrants = await arena_profiles(request, roster.arena) if roster.arena else {}
    people = await asyncio.to_thread(_people_in, roster.text, roster.name_column, entrants)
    return web.Response(body=people, content_type="application/json")


def _people_in(text: str, name_column: str, entrants: dict[str, Profile]) -> bytes:
    try:
        people, notes = read_people(text, name_column)
        people, kept = with_names_kept(people, entrants)
    except ValueError as error:
        raise HallError("bad_request", str(error).replace("with --name-column", "as the column of names")) from None
    if len(people) > MAX_ENTRANTS:
        raise HallError("too_large", f"a competition has at most {MAX_ENTRANTS} entrants, not {len(people)}")
    shown = [{"name": each.name, **each.profile().model_dump(exclude={"public"})} for each in people]
    return to_json({"people": shown, "notes": notes + kept})
