"""`/api/openapi.json`: the OpenAPI 3.1 description of the HTTP API, generated from its endpoints and their types."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any, Final, TypeAlias

from aiohttp import web
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, NoDefault
from pydantic_core import core_schema, to_json

from gamehall_gateway.web.arguments import reserved_fields
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.files import revalidated
from gamehall_proto.errors import STATUS

_Object: TypeAlias = dict[str, Any]

_JSON: Final = "application/json"
_SCHEMAS: Final = "#/components/schemas/"
_ERROR: Final = {
    "type": "object",
    "properties": {
        "error": {"type": "string", "enum": sorted(STATUS), "description": "A stable code"},
        "message": {"type": "string", "description": "The cause, for a person to read"},
    },
    "required": ["error", "message"],
}
_FILE_BODY: Final = {"required": True, "content": {"application/octet-stream": {}}}
_TOKENS: Final = {
    "adminToken": {"type": "http", "scheme": "bearer", "description": "The file `admin-token` in the data folder"},
    "playerToken": {"type": "http", "scheme": "bearer", "description": "That of the `name`, percent-encoded"},
    "runnerToken": {"type": "http", "scheme": "bearer", "description": "One that the organiser has made for runners"},
    "metricsToken": {"type": "http", "scheme": "bearer", "description": "Needed only if the hall has been given one"},
}
_SECURITY: Final[dict[str | None, list[_Object]]] = {
    None: [],
    "admin": [{"adminToken": []}],
    "owner": [{"playerToken": []}, {"adminToken": []}],
    "runner": [{"runnerToken": []}],
    "metrics": [{}, {"metricsToken": []}, {"adminToken": []}],
}
"""The alternatives, of which an empty one means no token."""


def endpoint(others: Sequence[Endpoint]) -> Endpoint:
    """The endpoint that describes those and itself."""

    @cache
    def encoded() -> bytes:
        return to_json(describe([*others, own]))

    async def answer(request: web.Request) -> web.Response:
        return revalidated(request, encoded(), _JSON)

    own = Endpoint("GET", "/api/openapi.json", answer, "Get this description.")
    return own


def describe(endpoints: Sequence[Endpoint]) -> _Object:
    paths: dict[str, _Object] = {}
    schemas: _Object = {"Error": _ERROR}
    for each in endpoints:
        arguments = _arguments_schema(each)
        schemas |= arguments.get("$defs", {})
        paths.setdefault(each.path, {})[each.method.lower()] = _operation(each) | _inputs(each, arguments)
    refusal = {"description": "The request is refused", "content": {_JSON: {"schema": {"$ref": f"{_SCHEMAS}Error"}}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Gamehall", "version": version("gamehall")},
        "paths": paths,
        "components": {"schemas": schemas, "responses": {"Refusal": refusal}, "securitySchemes": _TOKENS},
    }


def _operation(endpoint: Endpoint) -> _Object:
    words = re.findall("[a-z]+", endpoint.path.removeprefix("/api/"))
    return {
        "operationId": "_".join([endpoint.method.lower(), *words]),
        "summary": endpoint.summary,
        "security": _SECURITY[endpoint.token],
        "responses": {
            "200": {"description": "The answer", "content": {endpoint.content_type: {"schema": {}}}},
            "default": {"$ref": "#/components/responses/Refusal"},
        },
    }


def _arguments_schema(endpoint: Endpoint) -> _Object:
    if endpoint.arguments is None:
        return {"properties": {}}
    schema = endpoint.arguments.model_json_schema(ref_template=_SCHEMAS + "{model}", schema_generator=_PlainSchema)
    for name in reserved_fields(endpoint.arguments):
        del schema["properties"][name]
    return schema


def _inputs(endpoint: Endpoint, arguments: _Object) -> _Object:
    """An argument that is not in the path goes in the query string of a GET, and in the JSON body of a POST."""
    others = dict(arguments["properties"])
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": others.pop(name)}
        for name in re.findall(r"{(\w+)}", endpoint.path)
    ]
    required = [name for name in arguments.get("required", ()) if name in others]
    if endpoint.method == "GET" or endpoint.takes_bytes or not others:
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in others.items()
        ]
        return {"parameters": parameters, **({"requestBody": _FILE_BODY} if endpoint.takes_bytes else {})}
    body = {"type": "object", "properties": others, "required": required, "additionalProperties": False}
    return {"parameters": parameters, "requestBody": {"required": bool(required), "content": {_JSON: {"schema": body}}}}


class _PlainSchema(GenerateJsonSchema):
    """Shows an optional argument as one to leave out, since a URL has no null, and repeats no name as a title."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def get_default_value(self, schema: core_schema.WithDefaultSchema) -> Any:
        default = super().get_default_value(schema)
        return NoDefault if default is None else default

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
