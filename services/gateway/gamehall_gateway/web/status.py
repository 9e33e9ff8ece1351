"""The routes that say how the hall is doing. A metrics token guards all but its health."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from aiohttp import web
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gamehall_gateway.process.metrics_token import bears
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.metrics import HallCollector
from gamehall_gateway.web.paced_queries import QUERIES
from gamehall_proto.errors import HallError
from gamehall_proto.queries.hall import CheckAdminToken
from gamehall_proto.status_pb2 import Status


def endpoints(metrics_token: bytes | None) -> list[Endpoint]:
    status, metrics = partial(_status, metrics_token), partial(_metrics, metrics_token)
    return [
        Endpoint("GET", "/api/health", _health, "Find out whether a game can start, and if not, why."),
        Endpoint(
            "GET", "/healthz", _health_as_text, "Get 200 if a game can start, else 503.", content_type="text/plain"
        ),
        Endpoint("GET", "/api/status", status, "Get the hall's nodes and counts.", token="metrics"),
        Endpoint("GET", "/metrics", metrics, "Get Prometheus metrics.", token="metrics", content_type="text/plain"),
    ]


async def _health_as_text(request: web.Request) -> web.Response:
    trouble = (await request.app[QUERIES].status(request)).trouble
    return web.Response(text=f"{trouble or 'ok'}\n", status=503 if trouble else 200)


async def _health(request: web.Request) -> web.Response:
    status = await request.app[QUERIES].status(request)
    return web.json_response({"trouble": status.trouble, "draining": status.draining})


async def _metrics(token: bytes | None, request: web.Request) -> web.Response:
    body = generate_latest(HallCollector(await _ask_if_allowed(request, token)))
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _status(token: bytes | None, request: web.Request) -> web.Response:
    return web.json_response(_plain(await _ask_if_allowed(request, token)))


async def _ask_if_allowed(request: web.Request, token: bytes | None) -> Status:
    given = request.headers.get("Authorization", "")
    if token and not given:
        raise HallError("bad_token", "give the metrics token or the admin token")
    # This comes first because it soon finds that the matchmaker is away, for which a query would wait.
    status = await request.app[QUERIES].status(request)
    if token and not (bears(given, token) or await _is_admin(request)):
        raise HallError("bad_token", "that is neither the hall's metrics token nor its admin token")
    return status


async def _is_admin(request: web.Request) -> bool:
    """Only the matchmaker knows the admin token."""
    try:
        await request.app[QUERIES].ask(request, CheckAdminToken())
    except HallError as error:
        if error.code != "bad_token":
            raise
        return False
    return True


def _plain(value: Any) -> Any:
    """Protobuf's own JSON would encode 64-bit counts as strings."""
    if isinstance(value, Message):
        return {name: _plain(getattr(value, name)) for name in value.DESCRIPTOR.fields_by_name if name != "request"}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value
