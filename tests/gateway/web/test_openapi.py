"""The OpenAPI description that a hall serves."""

import json
from unittest.mock import Mock
from urllib.request import urlopen

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from gamehall_bus.config.settings import Settings
from gamehall_gateway.web.app import make_app
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.sockets import Sockets
from gamehall_gateway.web.visitors import Visitors
from tests.gateway.web.visitors import run_async


@pytest.fixture(scope="module")
def description(hall):
    with urlopen(f"http://127.0.0.1:{hall.port('web')}/api/openapi.json") as response:
        return json.load(response)


def body_of(description, path):
    return description["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]


def test_it_is_valid_openapi(description):
    assert list(OpenAPIV31SpecValidator(description).iter_errors()) == []


@run_async
async def test_it_has_every_route_of_the_api(description):
    settings, receiver = Settings(), Receiver()
    sockets = Sockets(Mock(), Mock(), receiver)
    app = make_app(settings, Mock(), sockets, receiver, HostNames(settings, None), Visitors(settings), None, Mock())
    served = {(route.method, route.resource.canonical) for route in app.router.routes() if route.method != "HEAD"}
    described = {(method.upper(), path) for path, methods in description["paths"].items() for method in methods}
    assert ("GET", "/api/hall") in served
    assert {(method, path) for method, path in served if path.startswith("/api/")} <= described <= served


def test_a_get_has_its_arguments_in_the_path_and_the_query_string(description):
    operation = description["paths"]["/api/games/{game}/export"]["get"]
    details, format_, game = sorted(operation["parameters"], key=lambda each: each["name"])
    assert operation["summary"] == "Get a finished game in one of its file formats."
    assert (game["name"], game["in"], game["schema"]["minimum"]) == ("game", "path", 1)
    word = {"type": "string", "minLength": 1, "maxLength": 100}
    assert format_ == {"name": "format", "in": "query", "required": False, "schema": word}
    assert (details["in"], details["schema"]["type"]) == ("query", "boolean")


def test_a_post_has_in_its_body_the_arguments_that_are_not_in_its_path(description):
    body = body_of(description, "/api/tournaments/{tournament}/withdraw")
    assert (body["properties"].keys(), body["required"]) == ({"name", "note", "nonce"}, ["name"])


def test_a_new_tournament_is_described_in_full(description):
    spec = body_of(description, "/api/tournaments")["properties"]["spec"]
    assert (spec["required"], spec["properties"]["format"]["default"]) == (["game"], "league")


def test_it_leaves_out_the_arguments_that_only_a_gateway_sets(description):
    assert body_of(description, "/api/connections")["properties"].keys() == {"name", "token"}
