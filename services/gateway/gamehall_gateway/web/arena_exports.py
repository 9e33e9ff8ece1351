"""An arena's exports for the site, made by the code that makes those of the command line."""

import asyncio

from aiohttp import web
from pydantic_core import from_json

from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.paced_queries import QUERIES
from gamehall_proto.arena.grade_sheet import INDEX_FILE, grade_rows, index_rows, source_folders, why_not_final
from gamehall_proto.arena.views import Grades
from gamehall_proto.queries.arenas import GetGrades, ListArenaProfiles
from gamehall_proto.roster.profile import Profile
from gamehall_proto.roster.sheets import to_csv


def endpoints() -> list[Endpoint]:
    sheet = "Download an arena's grade sheet."
    listing = "Say whether an arena's ladder is final, and list the versions that an export of its sources holds."
    return [
        Endpoint("GET", "/api/arenas/{arena}/grades.csv", _sheet, sheet, GetGrades, "admin", "text/csv"),
        Endpoint("GET", "/api/arenas/{arena}/export", _listing, listing, GetGrades, "admin"),
    ]


async def _sheet(request: web.Request) -> web.Response:
    grades = await _grades(request)
    profiles = await arena_profiles(request, grades.arena.id)
    sheet = await asyncio.to_thread(lambda: to_csv(grade_rows(grades, profiles)))
    return web.Response(body=sheet, content_type="text/csv", charset="utf-8")


async def _listing(request: web.Request) -> web.Response:
    grades = await _grades(request)
    folders, profiles = source_folders(grades), await arena_profiles(request, grades.arena.id)
    full_names = {name: profile.full_name for name, profile in profiles.items()}
    index = {"file": INDEX_FILE, "text": to_csv(index_rows(folders, full_names)).decode()}
    sources = [each._asdict() for each in folders]
    return web.json_response({"why_not_final": why_not_final(grades), "sources": sources, "index": index})


async def _grades(request: web.Request) -> Grades:
    answer = await request.app[QUERIES].ask(request, await read_arguments(request, GetGrades))
    return Grades.model_validate_json(answer.body)


async def arena_profiles(request: web.Request, arena: int) -> dict[str, Profile]:
    profiles, page = {}, 1
    while page:
        answer = from_json((await request.app[QUERIES].ask(request, ListArenaProfiles(arena=arena, page=page))).body)
        for each in answer["profiles"]:
            name = each.pop("name")
            profiles[name] = Profile.model_validate(each)
        page = answer["more"]
    return profiles
