"""Paths, query strings and headers, from their bytes to the answer of the web port of a simulated hall."""

import asyncio
import json
import logging
import re
import socket
from urllib.parse import quote

from aiohttp import web
from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_bus.config.settings import Settings
from gamehall_gateway.web import api, files
from gamehall_gateway.web.app import make_app
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.sockets import Sockets
from gamehall_gateway.web.starters import StarterMaker
from gamehall_gateway.web.uploads import PATH, NewVersion
from gamehall_gateway.web.visitors import Visitors
from gamehall_gateway.web.worker import _is_the_halls_fault
from gamehall_proto.errors import STATUS
from gamehall_proto.status_pb2 import Status
from tests.system.fuzz.inputs import among, mostly, noise, numbers, spoilt, texts
from tests.system.simulation.world import ADMIN_TOKEN, World

_ROUTES = [
    *((each.method, each.path, each.arguments) for each in api.endpoints(Settings())),
    ("POST", PATH, NewVersion),
    *(("GET", path, None) for path in (*files.PAGES, "/static/{name}", "/api/openapi.json", "/metrics", "/ws")),
]
_words = mostly(among("1", "chess", "ann", "js/main.js", "2026-01-02", "true"), texts | numbers.map(str))
_parts = mostly(_words.map(lambda word: quote(word).encode()), noise | among(b"%", b"%ff", b"%00", b"%2f", b"..", b"+"))
_header = st.tuples(
    among(b"Origin", b"Authorization", b"If-None-Match", b"Content-Type", b"Upgrade"),
    spoilt(among(b"http://hall", b"Bearer " + ADMIN_TOKEN.encode(), b'W/"0", *', b"text/plain; charset=x")),
).map(b": ".join)
_UPGRADE = b"GET /ws HTTP/1.0\r\nUpgrade: websocket\r\nConnection: upgrade, close\r\nSec-WebSocket-Version: "

_log = logging.getLogger(__name__)
_log.addFilter(_is_the_halls_fault)


@st.composite
def heads(draw):
    method, path, takes = draw(among(*_ROUTES))
    target = re.sub(rb"{\w+}", lambda _: draw(_parts), path.encode())
    keys = mostly(among(*(takes.model_fields if takes else ()), "other").map(str.encode), _parts)
    target += b"?" + b"&".join(draw(st.lists(st.tuples(keys, _parts).map(b"=".join), max_size=2)))
    target = draw(mostly(st.just(target), spoilt(st.just(target))))
    return b"\r\n".join([b"%b %b HTTP/1.0" % (method.encode(), target), *draw(st.lists(_header, max_size=2))])


async def answers(world, requests):
    [gateway] = world.with_role("gateway")

    def begin_turn():
        asyncio.get_running_loop().call_soon(lambda: (gateway.call(gateway.node.flush), world.run(0.1)))

    names = HostNames(Settings(web={"names": ["hall"]}), None)
    receiver = Receiver()
    sockets = Sockets(gateway.node, begin_turn, receiver)
    matchmaker = MatchmakerClient(gateway.node, begin_turn)
    gateway.node.handlers[Status] = matchmaker.on_status
    settings, token = gateway.node.settings, b"the metrics token"
    app = make_app(settings, matchmaker, sockets, receiver, names, Visitors(settings), token, StarterMaker({}, print))
    await (runner := web.AppRunner(app, logger=_log, access_log=None)).setup()
    try:
        return [await exchange(runner.server, head) for head in requests]
    finally:
        await runner.cleanup()


async def exchange(server, head):
    ours, theirs = socket.socketpair()
    await asyncio.get_running_loop().connect_accepted_socket(server, theirs)
    reader, writer = await asyncio.open_connection(sock=ours)
    writer.write(head + b"\r\nHost: hall\r\n\r\n")
    try:
        return await asyncio.wait_for(reader.read(), 30)  # A handler that has failed may never close.
    finally:
        writer.close()


@given(st.lists(heads(), min_size=4, max_size=8))
@example([b"GET /api/live?kind=\xff HTTP/1.0", b"GET /api/live?\xff=1 HTTP/1.0", b"GET /renderers/\xff.js HTTP/1.0"])
@example([b"GET /ws HTTP/1.0\r\nUpgrade: \x99", _UPGRADE + b"\x99", _UPGRADE + b"13\r\nSec-WebSocket-Key: \xc3\xa9"])
def test_any_url_is_answered_or_blamed_on_the_request(requests):
    sound = b"GET /api/live?page=1&kind=ch%65ss HTTP/1.0"
    *others, last = asyncio.run(answers(World.hall(), [*requests, sound]))
    for answer in others:
        head, _, body = answer.partition(b"\r\n\r\n")
        status = int(head.split()[1])
        assert status < 500, answer
        if status >= 400 and b"application/json" in head:
            refusal = json.loads(body)
            assert status in (STATUS[refusal["error"]], 405) and refusal["message"].encode()
            assert "body is" not in refusal["message"]
    assert last.endswith(b'{"games":[],"total":0,"more":null}')


@given(spoilt(among("localhost:7400", "[::1]:80", "10.0.0.1", "a.localhost.", "192.0.2.1, 2001:db8::1"), texts) | texts)
def test_any_host_is_read_and_no_foreign_name_is_let_in(header):
    assert HostNames(Settings(), None).refusal(f"{header}.example.org")
