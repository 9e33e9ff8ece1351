"""The routes that say how the hall is doing. A metrics token guards all but its health."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from aiohttp import web
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gamehall_gateway.process.metrics_token import bears
from gamehall_gateway.web.api import ask_personally
from gamehall_gateway.web.bridge import BRIDGE
from gamehall_gateway.web.guards import VISITOR
from gamehall_gateway.web.lanes import LANES
from gamehall_gateway.web.metrics import HallCollector
from gamehall_gateway.web.reads import Answer
from gamehall_proto.errors import HallError
from gamehall_proto.status_pb2 import Status, StatusQuery


def routes(metrics_token: bytes | None) -> list[web.RouteDef]:
    return [
        web.get("/healthz", _health_as_text),
        web.get("/api/health", _health),
        web.get("/metrics", partial(_metrics, metrics_token)),
        web.get("/api/status", partial(_status, metrics_token)),
    ]


async def _health_as_text(request: web.Request) -> web.Response:
    trouble = (await _ask(request)).trouble
    return web.Response(text=f"{trouble or 'ok'}\n", status=503 if trouble else 200)


async def _health(request: web.Request) -> web.Response:
    status = await _ask(request)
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
    status = await _ask(request)
    if token and not (bears(given, token) or await _is_admin(request)):
        raise HallError("bad_token", "that is neither the hall's metrics token nor its admin token")
    return status


async def _is_admin(request: web.Request) -> bool:
    """Only the matchmaker knows the admin token, so this puts a query that needs it and changes nothing."""
    try:
        await ask_personally(request, "connections.any", {"name": "nobody"})
    except HallError as error:
        if error.code != "bad_token":
            raise
        return False
    return True


async def _ask(request: web.Request) -> Status:
    async def fetch() -> Answer:
        return Answer((await request.app[BRIDGE].ask(StatusQuery(), Status)).SerializeToString())

    return Status.FromString((await request.app[LANES].status.read(request[VISITOR], "status", fetch)).body)


def _plain(value: Any) -> Any:
    """Protobuf's own JSON would spell 64-bit counts as strings."""
    if isinstance(value, Message):
        return {name: _plain(getattr(value, name)) for name in value.DESCRIPTOR.fields_by_name if name != "request"}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value
