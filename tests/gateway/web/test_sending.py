"""Real sockets with readers that do not read, at a port that serves only long answers."""

import asyncio
import socket
from contextlib import ExitStack, asynccontextmanager, suppress

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from gamehall_gateway.web import sending
from gamehall_gateway.web.sending import PIECE_BYTES, Sender
from tests.gateway.web.visitors import run_async

SIZE = 4 << 20
SHARED = bytes(SIZE)


@asynccontextmanager
async def port(sender):
    """Gives a client that reads, and a function that returns a socket whose answer has begun."""

    async def answer(request):
        return web.Response(body=SHARED if request.path == "/shared" else bytes(SIZE))

    async def stall(path):
        idler = idlers.enter_context(socket.socket())
        idler.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        idler.connect((client.host, client.port))
        idler.sendall(b"GET %s HTTP/1.1\r\nHost: hall\r\nConnection: close\r\n\r\n" % path)
        idler.setblocking(False)
        await asyncio.get_running_loop().sock_recv(idler, 1)
        return idler

    app = web.Application(middlewares=[sender.middleware])
    app.router.add_get("/{name}", answer)
    async with TestClient(TestServer(app)) as client:
        with ExitStack() as idlers:
            yield client, stall


async def gets_it_all(idler):
    count = 0
    with suppress(ConnectionError):
        while piece := await asyncio.get_running_loop().sock_recv(idler, SIZE):
            count += len(piece)
    return count > SIZE


@run_async
async def test_past_the_bound_the_longest_stalled_reader_is_dropped_and_a_newcomer_is_served(monkeypatch):
    monkeypatch.setattr(sending, "MAX_UNSENT_BYTES", 3 * (SIZE + PIECE_BYTES))
    async with port(sender := Sender()) as (client, stall):
        idlers = [await stall(b"/own") for _ in range(5)]
        assert sender.unsent_bytes == sending.MAX_UNSENT_BYTES
        assert await (await client.get("/own")).read() == SHARED
        assert [await gets_it_all(idler) for idler in idlers] == [False, False, False, True, True]
        assert sender.unsent_bytes == 0


@run_async
async def test_an_answer_that_many_share_is_held_once_and_freed_when_they_hang_up():
    async with port(sender := Sender()) as (_, stall):
        idlers = [await stall(b"/shared") for _ in range(20)]
        assert sender.unsent_bytes == SIZE + 20 * PIECE_BYTES
        for idler in idlers:
            idler.close()
        while sender.unsent_bytes:
            await asyncio.sleep(0.01)
