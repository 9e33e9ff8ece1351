import asyncio
from unittest.mock import Mock

import pytest

from gamehall_clients import Connection, ConnectionLost
from gamehall_clients.sdk.json_stream import MAX_LINE_BYTES, JsonStream


def lines(*events):
    return b"".join(b'{"event":"%b"}\n' % event.encode() for event in events)


def test_a_connection_is_lost_only_once_the_hall_has_been_silent_for_long_enough():
    async def listen():
        asyncio.get_running_loop().time = clock = Mock(return_value=0.0)
        connection = Connection(Mock(), silence_s=15)
        for _ in range(4):
            clock.return_value += 10
            asyncio.get_running_loop().call_soon(connection.data_received, lines("wait"))
            assert await connection.event() == {"event": "wait"}
        clock.return_value += 16
        await connection.event()

    with pytest.raises(ConnectionLost, match="silent for 15 s"):
        asyncio.run(listen())


def test_events_that_are_dealt_with_during_a_wait_overtake_none_and_may_fail_it():
    def deal_with(event):
        dealt_with.append(event["event"])
        return {"state": True, "end": False}[event["event"]]

    async def listen():
        connection, loop = Connection(Mock(), silence_s=60), asyncio.get_running_loop()
        loop.call_soon(connection.data_received, lines("state", "end", "state"))
        assert [await connection.event(deal_with) for _ in range(2)] == [{"event": "end"}, {"event": "state"}]
        loop.call_soon(connection.data_received, lines("odd"))
        await connection.event(deal_with)

    dealt_with = []
    with pytest.raises(KeyError):
        asyncio.run(listen())
    assert dealt_with == ["state", "end", "odd"]


def test_without_the_echo_the_refusal_of_a_move_is_not_taken_for_a_response():
    async def talk():
        connection = Connection(writer, silence_s=60, echo=False)
        connection.send_move({"action": 5}, refusals.append)
        answers = b'{"id":null,"ok":false,"error":"illegal_action","message":"taken"}\n{"id":0,"ok":true}\n'
        asyncio.get_running_loop().call_soon(connection.data_received, answers)
        return await connection.request("move", action=6)

    refusals, writer = [], Mock()
    assert asyncio.run(talk())["ok"]
    assert [refusal.code for refusal in refusals] == ["illegal_action"]
    assert [b'"id"' in call.args[0] for call in writer.write.call_args_list] == [False, True]


@pytest.mark.parametrize(
    ("unread", "has_ended", "cause"),
    [
        (b'{"event":"bye","error":"full","message":"no room"}\n', False, "no room"),
        (b"", True, "the hall closed the connection"),
        (b"x" * (MAX_LINE_BYTES + 1), False, "does not speak"),
    ],
    ids=["goodbye", "closed", "endless line"],
)
def test_what_came_straight_after_hello_is_not_missed(unread, has_ended, cause):
    async def listen():
        reader, writer = asyncio.StreamReader(), Mock(is_closing=lambda: False)
        reader.feed_data(unread)
        if has_ended:
            reader.feed_eof()
        await JsonStream(reader, writer, "here", False, 60).hand_over(connection := Connection(writer, silence_s=60))
        await connection.event()

    with pytest.raises(ConnectionLost, match=cause):
        asyncio.run(listen())
