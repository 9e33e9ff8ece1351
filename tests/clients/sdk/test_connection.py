import asyncio
from unittest.mock import Mock

import pytest

from gamehall_clients import Connection, ConnectionLost


def test_a_connection_is_lost_only_once_the_hall_has_been_silent_for_long_enough():
    async def after(time_s):
        clock.return_value += time_s
        reader.feed_data(b'{"event":"wait"}\n')
        return await connection.event()

    async def listen():
        nonlocal reader, connection
        asyncio.get_running_loop().time = clock
        reader = asyncio.StreamReader()
        connection = Connection(reader, Mock(), silence_s=15)
        assert [await after(10) for _ in range(4)] == [{"event": "wait"}] * 4
        clock.return_value += 16
        with pytest.raises(ConnectionLost, match="silent for 15 s"):
            await connection.event()

    clock, reader, connection = Mock(return_value=0.0), None, None
    asyncio.run(listen())
