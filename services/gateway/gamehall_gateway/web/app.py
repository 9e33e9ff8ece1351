"""Joins the web port's routes and middlewares into one application."""

from aiohttp import web

from gamehall_bus.config.settings import Settings
from gamehall_gateway.web import api, arena_exports, files, openapi, rosters, status, watch_only
from gamehall_gateway.web.guards import MAX_BODY_BYTES, guards
from gamehall_gateway.web.headers import add_headers
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.paced_queries import QUERIES, PacedQueries
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.sending import Sender
from gamehall_gateway.web.sockets import Sockets
from gamehall_gateway.web.starters import StarterMaker, Starters
from gamehall_gateway.web.uploads import Uploads
from gamehall_gateway.web.visitors import Visitors


def make_app(
    settings: Settings,
    matchmaker: MatchmakerClient,
    sockets: Sockets,
    receiver: Receiver,
    names: HostNames,
    visitors: Visitors,
    metrics_token: bytes | None,
    starter_maker: StarterMaker,
) -> web.Application:
    uploads = Uploads(matchmaker, receiver)
    middlewares = [uploads.middleware, Sender().middleware, receiver.middleware, *guards(settings, names, visitors)]
    # A compressed body would take a thousand times the memory that the receiver counts for it.
    as_sent = {"auto_decompress": False}
    app = web.Application(middlewares=middlewares, client_max_size=MAX_BODY_BYTES, handler_args=as_sent)
    app[QUERIES] = PacedQueries(matchmaker)
    if settings.web.watch_only:
        metrics_token = metrics_token or watch_only.unknown_token()
    endpoints = [
        *api.endpoints(settings),
        uploads.endpoint(),
        *Starters(starter_maker).endpoints(),
        *rosters.endpoints(),
        *arena_exports.endpoints(),
        *status.endpoints(metrics_token),
    ]
    if settings.web.watch_only:
        endpoints = watch_only.for_watchers(endpoints)
    app.add_routes(
        web.route(each.method, each.path, each.handler) for each in [*endpoints, openapi.endpoint(endpoints)]
    )
    app.add_routes([web.get("/ws", sockets.serve), *files.routes(settings.title)])
    app.on_response_prepare.append(add_headers)
    return app
