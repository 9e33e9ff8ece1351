"""For tests of code that lives on an event loop."""

import asyncio
import time

from tests.support.halls import PATIENCE_S


def turn_until(loop, condition):
    """Run the loop until `condition()` is true."""

    async def poll():
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            await asyncio.sleep(0.001)

    loop.run_until_complete(poll())


def on_loop(loop, function, *arguments):
    """Call something that needs a running loop."""

    async def call():
        return function(*arguments)

    return loop.run_until_complete(call())
