"""The relay and its trace, against a hall that is played by the test."""

import asyncio
import json
import random
import socket
from contextlib import AsyncExitStack, asynccontextmanager, closing

import pytest

from gamehall_clients import ClientError
from gamehall_clients.relay import Relay, Tracer
from gamehall_clients.relay.end import End
from gamehall_proto.protocols import PROTOCOLS
from tests.support.halls import PATIENCE_S

TOKEN = "s3cret-T0ken_of_ann"
WELCOME = b'{"id":null,"ok":true,"name":"ann","registered":true}\n'


def run(scenario):
    return asyncio.run(asyncio.wait_for(scenario, PATIENCE_S))


async def listener(stack):
    """A port, and a queue of the connections to it."""
    arrivals = asyncio.Queue()

    def accept(reader, writer):
        arrivals.put_nowait(stack.enter_context(closing(End(reader, writer))))

    server = stack.enter_context(closing(await asyncio.start_server(accept, "127.0.0.1", 0)))
    return server.sockets[0].getsockname()[1], arrivals


@asynccontextmanager
async def joined(protocol, answer=WELCOME):
    """A client's end and the hall's, once the hall has answered `switch`."""
    async with AsyncExitStack() as stack:
        port, arrivals = await listener(stack)
        relay = Relay(protocol, "127.0.0.1", port, "ann", TOKEN)
        stack.push_async_callback(relay.close)
        client = stack.enter_context(closing(End(*await asyncio.open_connection("127.0.0.1", await relay.listen()))))
        hall = await arrivals.get()
        assert json.loads(await hall.reader.readline())["do"] == "hello"
        await hall.send(b'{"ok":true}\n')
        switch = json.loads(await hall.reader.readline())
        assert switch == {"do": "switch", "protocol": protocol, "name": "ann", "token": TOKEN}
        await hall.send(answer)
        yield client, hall, stack


def traced(protocol, *conversation):
    """The messages of a trace, without their times. The hall's bytes begin with `<`, and the client's with `>`."""

    async def trace():
        lines = []
        trace = Tracer(lines.append).begin(protocol, TOKEN)
        for data in conversation:
            (trace.from_hall if data.startswith(b"<") else trace.from_client)(data[1:])
        return [line.partition(" ms  ")[2][5:] for line in lines]

    return run(trace())


@pytest.mark.parametrize("protocol", ["corral", "text", "chess", "json_lines", "unheard_of"])
def test_bytes_pass_unchanged_and_a_client_that_closes_its_half_is_still_answered(protocol):
    noise = random.Random(1).randbytes(300_000)

    async def scenario():
        async with joined(protocol) as (client, hall, _):
            client.writer.write(noise)
            client.half_close()
            assert await hall.reader.read() == noise
            hall.writer.write(noise)
            hall.close()
            assert await client.reader.read() == noise

    run(scenario())


def test_a_go_player_gets_one_whole_message_at_a_time_however_the_network_cut_them():
    stones, move = b'["receive-stones","B"]\n', b'["make-a-move",[[[" "]]]]\n'

    async def scenario():
        async with joined("go", WELCOME + stones + move + b'["end-') as (client, hall, _):
            assert [await client.receive(), await client.receive()] == [stones, move]
            await hall.send(b'game"]\n')
            assert await client.receive() == b'["end-game"]\n'

    run(scenario())


def test_the_relay_dials_a_battle_client_back_itself():
    async def scenario():
        async with joined("battle") as (client, hall, stack):
            port, arrivals = await listener(stack)
            await client.send(b"CONNECT localhost %d\r\nmouse 1" % port)
            assert await hall.reader.readexactly(19) == b"connect - 0\nmouse 1"
            await hall.send(b"3\nupdate-board\n1 0\nerror stopping\nshut-down\n")
            hall.close()
            assert await client.reader.read() == b"3\nerror stopping\nshut-down\n"
            client.close()
            assert await (await arrivals.get()).reader.read() == b"update-board\n1 0\nshut-down\n"

    run(scenario())


def test_a_battle_client_that_does_not_listen_is_told_so():
    async def scenario(port):
        async with joined("battle", WELCOME) as (client, hall, _):
            await client.send(b"connect localhost %d\n" % port)
            await hall.reader.readline()
            await hall.send(b"0\n")
            return await client.reader.read()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert run(scenario(deaf.getsockname()[1])).startswith(b"0\nerror cannot dial back to port")


def test_a_client_that_the_hall_refuses_is_disconnected_and_the_cause_is_logged(caplog):
    async def scenario():
        async with joined("go", b'{"ok":false,"error":"forbidden","message":"go is off\\u001b"}\n') as (client, *_):
            assert await client.reader.read() == b""

    run(scenario())
    assert caplog.messages == [r"ann: turned a client away: go is off\x1b"]


def test_an_answer_without_connections_is_not_taken_for_a_halls(scripted):
    port, _ = scripted(b'{"ok":true}\n' * 2)
    with pytest.raises(ClientError, match=f"port {port} is not a hall's JSON port"):
        run(Relay("go", "127.0.0.1", port, "ann", TOKEN).check())


def test_a_port_that_is_not_the_json_port_is_named(scripted):
    port, heard = scripted(b'["register"]\n')
    with pytest.raises(ClientError, match=f"port {port} is not a hall's JSON port"):
        run(Relay("go", "127.0.0.1", port, "ann", TOKEN).check())
    assert TOKEN.encode() not in heard()


def test_corral_is_traced_by_message_and_not_by_read():
    assert traced("corral", b">\x04", b"<\x01\x08\x03\x01", b"<\x04\x05", b">\x09", b">\x03\x02\x01", b">") == [
        "> play  [04]",
        "< game on 8 x 8  [01 08]",
        "< move (4,5)  [03 01 04 05]",
        "> (unknown tag 9)  [09]",
        "> (part of a message)  [03 02 01]",
        "> (closes)",
    ]


def test_each_number_of_chess_is_given_its_meaning():
    assert traced("chess", b"<0\n0\n", b"<1\n0\n", b"<0\n1\ne7:e5\n1\n", b"<") == [
        "< 0  (you are White)",
        "< 0  (White to move)",
        "< 1  (illegal move)",
        "< 0  (White to move)",
        "< 0  (move played)",
        "< 1  (Black to move)",
        "< e7:e5  (the opponent's move)",
        "< 1  (Black to move)",
        "< (closes, so that last 1 was the result: Black wins)",
    ]


def test_go_is_traced_with_its_newest_board():
    assert traced("go", b'<["make-a-move",[[["B"," "],[" ","W"]],[]]]\n', b'>"1-', b'>2""OK" pass') == [
        '< ["make-a-move", ...]  newest board of 2: B./.W',
        '> "1-2"',
        '> "OK"',
        "> (not a JSON string) pass",
    ]


def test_a_battle_is_traced_without_its_cells():
    board = b"<2\nnew-board\n32 24 0 1\n0 1 0 4 10 0 0 0 500 0 0 0 0 0\ngame-over 2\n"
    assert traced("battle", board) == ["< 2  (your slot)", "< new-board 32 x 24, tick 0, 1 cells", "< game-over 2"]


@pytest.mark.parametrize(
    ("protocol", "conversation"),
    [
        ("text", [b">LOGIN bob#other-", b">s3cret\r\n"]),
        ("go", [b'>"bob # s3cret"']),
        ("chess", [b">" + TOKEN.encode(), b">"]),
        ("json_lines", [b'>{"do":"login","token": "s3cret"}\n', b'<{"event":"start","token":"3.0.s3cret"}\n']),
    ],
)
def test_a_trace_shows_no_token(protocol, conversation):
    shown = "\n".join(traced(protocol, *conversation))
    assert "***" in shown
    assert "s3cret" not in shown


@pytest.mark.parametrize("protocol", [*PROTOCOLS, "unheard_of"])
def test_any_bytes_are_traced_in_short_lines_without_control_characters(protocol):
    rng = random.Random(2)
    noise = [rng.choice([b"<", b">"]) + rng.randbytes(rng.randrange(1, 99)) for _ in range(200)]
    lines = traced(protocol, *noise, b">" + b"x" * 60_000 + b"\n", b"<" + b"[" * 60_000 + b"\n", b">", b"<")
    assert all(len(line) < 1100 and "".join(line.split()).isprintable() for line in lines)
