"""`python relay.py FROM TO` joins two loopback ports. Freezing it cuts a network path without closing anything."""

import asyncio
import sys
from contextlib import closing, suppress


async def pump(reader, writer):
    with closing(writer), suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()


async def relay(from_port, to_port):
    async def join(near_reader, near_writer):
        with closing(near_writer), suppress(ConnectionError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", to_port)
            await asyncio.gather(pump(near_reader, far_writer), pump(far_reader, near_writer))

    await (await asyncio.start_server(join, "127.0.0.1", from_port)).serve_forever()


if __name__ == "__main__":
    asyncio.run(relay(*map(int, sys.argv[1:])))
