"""The routes of the web port."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gamehall_gateway.web import api, files
from gamehall_gateway.web.bridge import BRIDGE, Bridge, Unanswered
from gamehall_gateway.web.headers import add_headers
from gamehall_gateway.web.metrics import HallCollector
from gamehall_gateway.web.metrics_token import bears
from gamehall_gateway.web.sockets import Sockets
from gamehall_proto.status_pb2 import Status, StatusQuery


def make_app(bridge: Bridge, sockets: Sockets, metrics_token: bytes | None = None) -> web.Application:
    app = web.Application(middlewares=[_explain_silence])
    app[BRIDGE] = bridge
    metrics = partial(_metrics, metrics_token)
    app.add_routes([web.get("/healthz", _health), web.get("/metrics", metrics), web.get("/api/status", _status)])
    app.add_routes([web.get("/ws", sockets.serve), *api.routes(), *files.routes()])
    app.on_response_prepare.append(add_headers)
    return app


@web.middleware
async def _explain_silence(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Unanswered as error:
        if request.path.startswith("/api/"):
            return web.json_response({"error": str(error)}, status=503)
        return web.Response(text=f"{error}\n", status=503)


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
    return await request.app[BRIDGE].ask(StatusQuery(), Status)


def _plain(value: Any) -> Any:
    """Protobuf's own JSON would spell 64-bit counts as strings."""
    if isinstance(value, Message):
        return {name: _plain(getattr(value, name)) for name in value.DESCRIPTOR.fields_by_name if name != "request"}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value
