import asyncio
import json
from unittest.mock import Mock

import pytest
from aiohttp import WSCloseCode, WSMsgType, WSServerHandshakeError

from gamehall_gateway.adapters.json_lines import MAX_LINE_BYTES
from gamehall_gateway.web.sockets import MAX_MESSAGE_BYTES, SocketWire
from tests.gateway.web.visitors import PROXY, Player, fetch, run_async, visit


@run_async
async def test_a_game_is_played_watched_and_resumed_after_a_reload(hall):
    async with visit(hall) as http:
        ann, bob, fan = [await Player.greet(http, name) for name in ("ann", "bob", "fan")]
        game = (await ann.do("play", opponent="bob"))["game"]
        token = (await ann.next("start"))["token"]
        await fan.do("observe", game=game)
        await ann.move()
        await ann.socket.close()
        await bob.move()
        reloaded = await Player.greet(http)
        assert (await reloaded.do("resume", token=token))["name"] == "ann"
        await reloaded.move()
        await bob.do("resign")
        assert (await reloaded.next("end"))["result"] == "win"
        assert (await fan.next("end"))["winners"] == [0]
    assert token not in hall.log


@run_async
async def test_a_frame_is_one_message_and_a_bad_one_gets_an_error(hall):
    frames = {
        json.dumps({"do": "ping"}, indent=2): None,
        '{"do":"ping"}\n{"do":"ping"}': "bad_request",
        '{"do":"switch","protocol":"text","name":"sly"}': "forbidden",
        json.dumps({"do": "ping", "id": "x" * MAX_LINE_BYTES}): "too_large",
    }
    async with visit(hall) as http:
        player = await Player.greet(http)
        for frame, error in frames.items():
            await player.socket.send_str(frame)
            assert (await player.response()).get("error") == error
        await player.socket.send_bytes(b"\xff")
        assert (await player.response())["error"] == "bad_request"


@run_async
async def test_a_burst_of_frames_and_pings_is_answered_whole_and_in_order(hall):
    async with visit(hall) as http, http.ws_connect("/ws", autoping=False) as socket:
        for number in range(1500):
            await socket.send_json({"id": number})
            await socket.ping(b"%d" % number)
        messages = [await socket.receive() for _ in range(3000)]
    assert [each.json()["id"] for each in messages if each.type is WSMsgType.TEXT] == list(range(1500))
    assert [int(each.data) for each in messages if each.type is WSMsgType.PONG] == list(range(1500))


@run_async
async def test_a_huge_frame_closes_the_socket(hall):
    async with visit(hall) as http:
        player = await Player.greet(http)
        await player.socket.send_str("x" * (MAX_MESSAGE_BYTES + 1))
        assert (await player.socket.receive()).type is not WSMsgType.TEXT
        assert player.socket.closed


@run_async
async def test_exit_is_answered_and_then_the_socket_closes_cleanly(hall):
    async with visit(hall) as http:
        player = await Player.greet(http)
        assert (await player.do("exit"))["ok"]
        assert (await player.socket.receive()).data == WSCloseCode.OK


@run_async
async def test_only_the_halls_own_pages_may_open_a_socket(hall):
    async with visit(hall) as http:
        for origin in (f"http://127.0.0.1:{hall.port('web')}", PROXY):
            await (await http.ws_connect("/ws", origin=origin)).close()
        with pytest.raises(WSServerHandshakeError, match="403"):
            await http.ws_connect("/ws", origin="https://other.example.org")
        status, answer = await fetch(http, "/ws")
        assert (status, "upgrade" in answer["message"]) == (400, True)


@run_async
async def test_a_client_that_leaves_too_much_unread_is_cut_off():
    transport = Mock(asyncio.Transport)
    wire = SocketWire(Mock(), transport, "127.0.0.1", max_unsent_bytes=10)
    wire.write(b"123456789\n")
    transport.abort.assert_not_called()
    wire.write(b"\n")
    transport.abort.assert_called_once()


@run_async
async def test_players_count_in_the_status_and_get_a_goodbye_when_the_worker_stops(hall):
    async with visit(hall) as http:
        player = await Player.greet(http, "last")
        # A house player counts as a player until it has logged in.
        while (status := (await fetch(http, "/api/status"))[1])["nodes"][-1]["sessions"] != {"web": 1} or any(
            "json_lines" in node["sessions"] for node in status["nodes"]
        ):
            await asyncio.sleep(0.05)
        assert status["players"] == 1
        [worker] = hall.processes("web-worker")
        assert worker.nice() > hall.processes("gateway-worker")[0].nice()
        worker.terminate()
        assert (await player.next("bye"))["message"] == "the hall is stopping"
    hall.wait_for_log(f"process id {worker.pid} ended with status 0")
