"""What every request passes through: its address's limit, the checks of host and origin, and the encoding of errors."""

import time
from contextlib import nullcontext
from http import HTTPStatus
from typing import Final

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.address_limits import parse_address, subscriber
from gamehall_gateway.web.files import missing_page
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.matchmaker_client import Unanswered
from gamehall_gateway.web.visitors import Visitors
from gamehall_proto.errors import STATUS, HallError

MAX_BODY_BYTES: Final = 1 << 20
VISITOR: Final = web.RequestKey("visitor", bytes)

_DEFAULT_PORTS: Final = {"http": ":80", "https": ":443"}
_ERROR_HEADERS: Final = {"too_many_requests": {"Retry-After": "1"}, "bad_token": {"WWW-Authenticate": "Bearer"}}


def guards(settings: Settings, names: HostNames, visitors: Visitors) -> list[Middleware]:
    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        address = visitors.address_of(request)
        if address and (cause := visitors.limits.admit_request(address, time.monotonic())):
            raise HallError("too_many_requests", cause)
        if cause := names.refusal(request.headers.get(hdrs.HOST, "")):
            raise HallError("forbidden", cause)
        if _can_act(request) and _is_foreign(request, settings.web.origins):
            raise HallError("forbidden", "this comes from another site's page; behind a proxy, set web.origins")
        if request.headers.get(hdrs.CONTENT_ENCODING, "identity").lower() != "identity":
            raise HallError("bad_request", "send the body uncompressed, with no Content-Encoding")
        request[VISITOR] = subscriber(parse_address(address)) if address else b""
        with visitors.counting_websocket(request, address) if request.path == "/ws" else nullcontext():
            return await handler(request)

    @web.middleware
    async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
        return await _explained(request, handler, settings.title)

    return [explain, admit]


def _can_act(request: web.Request) -> bool:
    return request.method not in ("GET", "HEAD") or request.path == "/ws" or "Authorization" in request.headers


def _is_foreign(request: web.Request, listed: list[str]) -> bool:
    """Only a browser names an origin. A plain request may have an https one, since a proxy may have ended the TLS."""
    origin = request.headers.get("Origin")
    if origin is None or origin in listed:
        return False
    scheme, _, host = origin.partition("://")
    if scheme not in _DEFAULT_PORTS or (request.secure and scheme != "https"):
        return True
    return host != request.headers.get("Host", "").lower().removesuffix(_DEFAULT_PORTS[scheme])


async def _explained(request: web.Request, handler: Handler, title: str) -> web.StreamResponse:
    try:
        return await handler(request)
    except HallError as error:
        return _error(error.code, str(error))
    except Unanswered as error:
        if request.path.startswith("/api/"):
            return _error("unavailable", str(error))
        return web.Response(text=f"{error}\n", status=HTTPStatus.SERVICE_UNAVAILABLE)
    except web.HTTPRequestEntityTooLarge:
        return _error("too_large", f"a body has at most {MAX_BODY_BYTES} bytes")
    except web.HTTPMethodNotAllowed as error:
        response = _error("bad_request", f"this route takes only {', '.join(sorted(error.allowed_methods))}")
        response.set_status(error.status)
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except web.HTTPNotFound:
        if request.path.split("/")[1:2] in (["api"], ["static"], ["renderers"], ["emblems"]):
            return _error("not_found", "there is no such route")
        return missing_page(title)


def _error(code: str, message: str) -> web.Response:
    status = HTTPStatus.SERVICE_UNAVAILABLE if code == "unavailable" else STATUS[code]
    return web.json_response({"error": code, "message": message}, status=status, headers=_ERROR_HEADERS.get(code))
