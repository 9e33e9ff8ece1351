"""Reads a route's arguments from the path, the query string and a JSON body."""

from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.validation import explain

Arguments = TypeVar("Arguments", bound=BaseModel)


async def read_arguments(request: web.Request, model: type[Arguments]) -> Arguments:
    return _validated(request, await _read_body(request), model)


def read_url_arguments(request: web.Request, model: type[Arguments]) -> Arguments:
    """Leaves the body unread."""
    return _validated(request, {}, model)


def _validated(request: web.Request, body: dict[str, Any], model: type[Arguments]) -> Arguments:
    if "token" in request.query:
        raise HallError("bad_request", "a token goes in the body or a header: proxies and browsers keep URLs")
    given = {**request.query, **body, **request.match_info}
    if reserved := given.keys() & reserved_fields(model):
        raise HallError("bad_request", f"{min(reserved)}: Extra inputs are not permitted")
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise HallError("bad_request", explain(error)) from None


def reserved_fields(model: type[BaseModel]) -> set[str]:
    """Those that do not exist for a client of the HTTP API."""
    return model.gateway_fields() if issubclass(model, MatchmakerRequest) else set()


async def _read_body(request: web.Request) -> dict[str, Any]:
    try:
        return {**from_json(await request.read() or b"{}", allow_inf_nan=False)}
    except (web.RequestPayloadError, ConnectionError) as error:
        # The request keeps this error, whose traceback keeps the request's bytes until a rare garbage collection.
        error.__traceback__ = None
        raise HallError("bad_request", "the body is cut short or wrongly encoded") from None
    except (ValueError, TypeError):
        raise HallError("bad_request", "the body is not a JSON object") from None
