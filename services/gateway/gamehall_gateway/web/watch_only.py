"""What the setting `web.watch_only` takes from the HTTP API. The WebSocket's session does the same for its commands."""

import secrets

from aiohttp import web

from gamehall_gateway.web.endpoint import Endpoint
from gamehall_proto.errors import only_watching


def for_watchers(endpoints: list[Endpoint]) -> list[Endpoint]:
    """Only those with a token can then do more than read."""
    return [each if each.token or each.method == "GET" else each._replace(handler=_refuse) for each in endpoints]


def unknown_token() -> bytes:
    """With this as the metrics token, only the admin token opens the status, which names machines and processes."""
    return secrets.token_hex().encode()


async def _refuse(_request: web.Request) -> web.Response:
    raise only_watching()
