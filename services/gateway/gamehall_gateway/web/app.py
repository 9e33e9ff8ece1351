"""The routes of the web port."""

from aiohttp import web

from gamehall_gateway.web import api, files, rosters, status
from gamehall_gateway.web.bridge import BRIDGE, Bridge
from gamehall_gateway.web.guards import MAX_BODY_BYTES, guards
from gamehall_gateway.web.headers import add_headers
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.lanes import LANES, Lanes
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.sending import Sender
from gamehall_gateway.web.sockets import Sockets


def make_app(
    bridge: Bridge, sockets: Sockets, receiver: Receiver, names: HostNames, metrics_token: bytes | None
) -> web.Application:
    middlewares = [Sender().middleware, receiver.middleware, *guards(bridge.settings, names)]
    # A compressed body would take a thousand times the memory that the receiver counts for it.
    as_sent = {"auto_decompress": False}
    app = web.Application(middlewares=middlewares, client_max_size=MAX_BODY_BYTES, handler_args=as_sent)
    app[BRIDGE], app[LANES] = bridge, Lanes()
    app.add_routes([*status.routes(metrics_token), web.get("/ws", sockets.serve), *api.routes(), *rosters.routes()])
    app.add_routes(files.routes())
    app.on_response_prepare.append(add_headers)
    return app
