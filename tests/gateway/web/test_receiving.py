"""What clients send to the web port takes a bounded amount of memory, however many of them stall."""

import asyncio
import gc
import gzip
import io
import json
import tracemalloc
from contextlib import suppress
from unittest.mock import Mock

import pytest
from aiohttp import web

from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.receiving import ALLOWANCE_BYTES, MAX_EXCESS_BYTES, Receiver
from gamehall_proto.errors import HallError
from gamehall_proto.queries.games import ListKinds
from tests.gateway.web.visitors import Player, fetch, run_async, visit

POST = b"POST /api/connections HTTP/1.1\r\nHost: localhost\r\n"
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
UNFINISHED = {
    "body": (b"", POST + b"Content-Length: 1000001\r\n\r\n" + b" " * 1_000_000),
    "headers": (b"", POST + (b"Other: " + b"x" * 8000 + b"\r\n") * 120),
    "frame": (UPGRADE, b"\x81\xff" + (250_001).to_bytes(8) + bytes(4) + b" " * 250_000),
}


def test_past_the_bound_the_first_client_to_go_over_its_allowance_is_dropped():
    receiver, (modest, gone, first, second) = Receiver(), (Mock() for _ in range(4))
    receiver.hold(modest, ALLOWANCE_BYTES)
    receiver.hold(gone, MAX_EXCESS_BYTES)
    receiver.release(gone)
    receiver.hold(first, ALLOWANCE_BYTES + 1)
    receiver.hold(second, ALLOWANCE_BYTES + MAX_EXCESS_BYTES - 1)
    assert not first.abort.called
    receiver.hold(second, 1)
    assert [client.abort.called for client in (modest, gone, first, second)] == [False, False, True, False]


@pytest.mark.parametrize("kind", UNFINISHED)
@run_async
async def test_stalled_senders_are_dropped_while_a_player_stays_and_a_long_request_is_served(hall, kind):
    opening, unfinished = UNFINISHED[kind]

    async def stall():
        reader, writer = await asyncio.open_connection("127.0.0.1", hall.port("web"))
        writers.append(writer)
        if opening:
            writer.write(opening)
            await reader.readuntil(b"\r\n\r\n")
        writer.write(unfinished)
        with suppress(ConnectionError):
            await reader.read()

    async with visit(hall) as http:
        player = await Player.greet(http)
        for _ in range(2):
            await player.socket.send_str(json.dumps({"do": "ping"}).ljust(ALLOWANCE_BYTES))
            assert (await player.response())["ok"]
        writers, room = [], MAX_EXCESS_BYTES // (len(unfinished) - ALLOWANCE_BYTES)
        drops = asyncio.as_completed([stall() for _ in range(room + 3)])
        try:
            for _ in range(3):
                await next(drops)
            body = io.BytesIO(b'{"name":"ann"}'.ljust(1 << 20))
            assert (await fetch(http, "/api/connections", "POST", data=body))[0] == 200
            assert (await player.do("ping"))["ok"]
        finally:
            for writer in writers:
                writer.transport.abort()


@pytest.mark.parametrize(("size", "closes"), [(1000, False), (ALLOWANCE_BYTES, True)])
@run_async
async def test_a_connection_that_is_over_its_allowance_is_closed_after_its_answer(hall, size, closes):
    async with visit(hall) as http, http.post("/api/connections", data=b'{"name":"ann"}'.ljust(size)) as response:
        assert (response.status, response.headers.get("Connection") == "close") == (200, closes)


@pytest.mark.parametrize("body", [gzip.compress(b'{"name":"ann"}'), b"not gzip"], ids=["sound", "spoilt"])
@run_async
async def test_a_compressed_body_is_refused(hall, body):
    async with visit(hall) as http:
        status, error = await fetch(http, "/api/connections", "POST", data=body, headers={"Content-Encoding": "gzip"})
        assert (status, error["message"]) == (400, "send the body uncompressed, with no Content-Encoding")


@run_async
async def test_a_body_that_is_cut_short_is_freed_without_a_garbage_collection():
    held = asyncio.Queue()

    async def answer(request):
        with suppress(HallError):
            await read_arguments(request, ListKinds)
        held.put_nowait((request.content.total_bytes, tracemalloc.get_traced_memory()[0]))
        return web.Response()

    # aiohttp's test server cancels the handler of a client that has gone, and the hall's does not.
    async with await asyncio.get_running_loop().create_server(web.Server(answer), "127.0.0.1", 0) as server:
        _, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        gc.disable()
        tracemalloc.start()
        try:
            writer.write(UNFINISHED["body"][1])
            writer.close()
            received, in_memory = await held.get()
        finally:
            tracemalloc.stop()
            gc.enable()
    assert received == 1_000_000
    assert in_memory < received / 2
