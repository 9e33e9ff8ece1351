"""The web port's limits, from both sides. The others are in `tests/system/limits`; these share this folder's hall."""

import io
import json

import pytest
from aiohttp import WSMsgType

from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.dial import ClientError
from tests.gateway.web.visitors import Player, fetch, run_async, visit

HASH = "0" * 64


@run_async
async def test_a_body_has_up_to_1_mib(hall):
    async with visit(hall) as http:
        for size, status in ((1 << 20, 200), ((1 << 20) + 1, 413)):
            body = io.BytesIO(b'{"name":"ann"}'.ljust(size))
            assert (await fetch(http, "/api/connections", "POST", data=body))[0] == status


@run_async
async def test_a_frame_of_up_to_256_kib_leaves_the_socket_open(hall):
    async with visit(hall) as http:
        player = await Player.greet(http)
        for size, error in ((64 << 10, None), ((64 << 10) + 1, "too_large"), (256 << 10, "too_large")):
            await player.socket.send_str(json.dumps({"do": "ping"}).ljust(size))
            assert (await player.response()).get("error") == error
        await player.socket.send_str(" " * ((256 << 10) + 1))
        assert (await player.socket.receive()).type is not WSMsgType.TEXT


@pytest.mark.parametrize(
    ("path", "limit", "body"),
    [
        (
            "players",
            5000,
            lambda count: {"hashes": {f"{number:\N{GRINNING FACE}>32}": HASH for number in range(count)}},
        ),
        ("players/kick", 200, lambda length: {"name": "ann", "reason": "é" * length}),
        ("tournaments/1/pause", 500, lambda length: {"note": "é" * length}),
        ("tournaments/1/pause", 64, lambda length: {"nonce": "n" * length}),
        ("admin-token", 128, lambda length: {"token": "0" * length}),
    ],
    ids=["longest names", "reason", "note", "nonce", "admin token"],
)
def test_an_argument_at_its_limit_gets_as_far_as_the_check_of_the_admin_token(hall, path, limit, body):
    api = Api("127.0.0.1", hall.port("web"))
    with pytest.raises(ClientError, match="give the admin token"):
        api.post(f"/api/{path}", body(limit))
    with pytest.raises(ClientError, match=rf"\b{limit}\b"):
        api.post(f"/api/{path}", body(limit + 1))


@run_async
async def test_a_page_has_up_to_200_finished_games(hall):
    async with visit(hall) as http:
        assert [(await fetch(http, f"/api/games?limit={limit}"))[0] for limit in (200, 201)] == [200, 400]


@run_async
async def test_a_url_or_a_header_has_about_8000_bytes(hall):
    async with visit(hall) as http:
        for size, status in ((8000, 200), (8200, 400)):
            assert (await http.get("/?" + "x" * size)).status == status
            assert (await http.get("/", headers={"Other": "x" * size})).status == status
