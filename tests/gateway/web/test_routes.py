"""A route's access level comes from the type of its request."""

import re
from hashlib import sha256

import pytest

from gamehall_gateway.web.api import query_endpoint
from gamehall_gateway.web.routes import ROUTES
from tests.gateway.web.visitors import fetch, run_async, visit
from tests.support.request_types import REQUEST_TYPES

SOUND_ARGUMENTS = {
    "digest": "0" * 64,
    "part": 0,
    "parts": 1,
    "data": "",
    "game": 1,
    "hash": "0" * 64,
    "hashes": {},
    "invitation": "0" * 16,
    "kind": "chess",
    "opponent": "bob",
    "outcome": {"kind": "built"},
    "round": 0,
    "runner": "one",
    "slots": 1,
    "until": "2030-01-01T00:00:00Z",
    "version": 1,
    "name": "ann",
    "names": ["ann", "bob"],
    "points": [1, 0],
    "profiles": {},
    "runs": [],
    "spec": {},
    "text": "ann",
    "token": "0" * 32,
}
OPEN_TO_ALL = {
    "GET /api/arenas",
    "GET /api/arenas/{arena}",
    "GET /api/arenas/{arena}/entrant",
    "GET /api/arenas/{arena}/games",
    "GET /api/arenas/{arena}/history",
    "GET /api/arenas/{arena}/public-names",
    "GET /api/arenas/{arena}/starters",
    "GET /api/arenas/{arena}/starters/{language}.zip",
    "GET /api/games",
    "GET /api/games/{game}",
    "GET /api/games/{game}/download",
    "GET /api/games/{game}/export",
    "GET /api/hall",
    "GET /api/health",
    "GET /api/live",
    "GET /api/live/{game}",
    "GET /api/openapi.json",
    "GET /api/player",
    "GET /api/player/games",
    "GET /api/player/ratings",
    "GET /api/player/results",
    "GET /api/players",
    "GET /api/ratings",
    "GET /api/status",
    "GET /api/tables",
    "GET /api/tournaments",
    "GET /api/tournaments/{tournament}",
    "GET /api/tournaments/{tournament}/pairs",
    "GET /api/tournaments/{tournament}/public-names",
    "GET /api/tournaments/{tournament}/standings",
    "GET /healthz",
    "GET /metrics",
    "GET /renderers/{kind}.js",
    "GET /emblems/{kind}.svg",
    "POST /api/arenas/{arena}/join",
    "POST /api/connections",
    "POST /api/demonstrations",
}
"""Written out, so that no route is opened to the public by a slip in one place."""
FOR_OWNERS = {
    "GET /api/arenas/{arena}/build-log",
    "GET /api/arenas/{arena}/own",
    "GET /api/arenas/{arena}/run",
    "GET /api/arenas/{arena}/source",
    "POST /api/arenas/{arena}/challenge",
    "POST /api/arenas/{arena}/choose",
    "POST /api/arenas/{arena}/versions",
}
FOR_RUNNERS = {"GET /api/jobs/{job}/source", "POST /api/jobs", "POST /api/jobs/{job}/report"}


def sound_arguments(operation):
    """The least that the description asks for, as aiohttp takes it."""
    in_query = [each["name"] for each in operation["parameters"] if each["in"] == "query" and each["required"]]
    body = operation.get("requestBody", {"content": {}})["content"].get("application/json")
    in_body = body["schema"]["required"] if body else []
    if "names" in in_body and "points" in body["schema"]["properties"]:
        in_body = [*in_body, "points"]  # A result needs these, or else places.
    sound = SOUND_ARGUMENTS | ({"spec": {"game": "chess"}} if operation["operationId"] == "post_arenas" else {})
    return {
        "params": {name: sound[name] for name in in_query},
        "json": {name: sound[name] for name in in_body} or None,
    }


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}], ids=["no token", "a wrong token"])
@run_async
async def test_every_route_that_is_not_open_to_all_needs_its_token(hall, headers):
    async with visit(hall) as http:
        _, description = await fetch(http, "/api/openapi.json")
        guarded = [
            (method, path, operation)
            for path, operations in description["paths"].items()
            for method, operation in operations.items()
            if f"{method.upper()} {path}" not in OPEN_TO_ALL
        ]
        assert len(guarded) > 20
        for method, path, operation in guarded:
            url = re.sub(r"{\w+}", "1", path)
            status, answer = await fetch(http, url, method, headers=headers, **sound_arguments(operation))
            route = f"{method.upper()} {path}"
            whose = ["runner"] if route in FOR_RUNNERS else ["player", "admin"] if route in FOR_OWNERS else ["admin"]
            assert (status, answer["error"]) == (401, "bad_token"), (route, answer)
            assert operation["security"] == [{f"{each}Token": []} for each in whose], route


@run_async
async def test_a_token_opens_only_its_own_routes(hall):
    admin, player, runner = (hall.folder / "gamehall-data/admin-token").read_text().strip(), "p" * 32, "r" * 32

    async def post(path, **body):
        assert (await fetch(http, path, "POST", json=body, headers={"Authorization": f"Bearer {admin}"}))[0] == 200

    async with visit(hall) as http:
        await post("/api/players", hashes={"not-ann": sha256(player.encode()).hexdigest()})
        await post("/api/runners", name="routes", hash=sha256(runner.encode()).hexdigest())
        _, description = await fetch(http, "/api/openapi.json")
        refused = {player: {*FOR_OWNERS, *FOR_RUNNERS, "GET /api/runners"}, runner: {*FOR_OWNERS, "GET /api/runners"}}
        for token, routes in {**refused, admin: FOR_RUNNERS}.items():
            for method, path in map(str.split, routes):
                arguments = sound_arguments(description["paths"][path][method.lower()])
                headers = {"Authorization": f"Bearer {token}"}
                assert (await fetch(http, re.sub(r"{\w+}", "1", path), method, headers=headers, **arguments))[0] == 401


def test_an_internal_request_cannot_have_a_route():
    internal = {each for each in REQUEST_TYPES if each.access == "internal"}
    assert internal and internal.isdisjoint(request_type for _, _, request_type in ROUTES)
    for request_type in internal:
        with pytest.raises(ValueError, match="is internal"):
            query_endpoint("POST", "/api/new", request_type)


@run_async
async def test_a_client_cannot_give_an_argument_that_only_a_gateway_sets(hall):
    async with visit(hall) as http:
        refusals = [
            await fetch(http, "/api/connections", "POST", json={"name": "ann", "login": 1}),
            await fetch(http, "/api/tournaments/1?max_bytes=1"),
            await fetch(http, "/api/drain", "POST", json={"admin_token": "wrong"}),
        ]
    assert [(status, answer["message"]) for status, answer in refusals] == [
        (400, f"{name}: Extra inputs are not permitted") for name in ("login", "max_bytes", "admin_token")
    ]
