"""The routes of the web port."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Final

from aiohttp import web
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gamehall_gateway.web import api, files
from gamehall_gateway.web.bridge import BRIDGE, Bridge
from gamehall_gateway.web.guards import MAX_BODY_BYTES, guards
from gamehall_gateway.web.headers import add_headers
from gamehall_gateway.web.metrics import HallCollector
from gamehall_gateway.web.metrics_token import bears
from gamehall_gateway.web.reads import SharedReads
from gamehall_gateway.web.sockets import Sockets
from gamehall_proto.status_pb2 import Status, StatusQuery

_STATUS_READS: Final = web.AppKey("status_reads", SharedReads)
"""Apart from the API's, so that a flood of those cannot fail a health check."""


def make_app(bridge: Bridge, sockets: Sockets, metrics_token: bytes | None = None) -> web.Application:
    app = web.Application(middlewares=guards(bridge.settings), client_max_size=MAX_BODY_BYTES)
    app[BRIDGE], app[api.READS], app[_STATUS_READS] = bridge, SharedReads(), SharedReads()
    metrics = partial(_metrics, metrics_token)
    app.add_routes([web.get("/healthz", _health), web.get("/metrics", metrics), web.get("/api/status", _status)])
    app.add_routes([web.get("/ws", sockets.serve), *api.routes(), *files.routes()])
    app.on_response_prepare.append(add_headers)
    return app


async def _health(request: web.Request) -> web.Response:
    trouble = (await _ask_status(request)).trouble
    return web.Response(text=f"{trouble or 'ok'}\n", status=503 if trouble else 200)


async def _metrics(token: bytes | None, request: web.Request) -> web.Response:
    if token and not bears(request.headers.get("Authorization", ""), token):
        text = "give the metrics token in the header `Authorization: Bearer TOKEN`\n"
        return web.Response(text=text, status=401, headers={"WWW-Authenticate": "Bearer"})
    body = generate_latest(HallCollector(await _ask_status(request)))
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _status(request: web.Request) -> web.Response:
    return web.json_response(_plain(await _ask_status(request)))


async def _ask_status(request: web.Request) -> Status:
    async def fetch() -> bytes:
        return (await request.app[BRIDGE].ask(StatusQuery(), Status)).SerializeToString()

    return Status.FromString(await request.app[_STATUS_READS].read("status", fetch))


def _plain(value: Any) -> Any:
    """Protobuf's own JSON would spell 64-bit counts as strings."""
    if isinstance(value, Message):
        return {name: _plain(getattr(value, name)) for name in value.DESCRIPTOR.fields_by_name if name != "request"}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value
