import asyncio

import pytest

from gamehall_gateway.web import reads
from gamehall_gateway.web.reads import SharedReads
from gamehall_proto.errors import HallError
from tests.web.visitors import run_async


class Source:
    """Answers with its value at the time of the question, once it is let."""

    def __init__(self):
        self.value, self.questions = b"old", 0
        self.asked, self.let = asyncio.Event(), asyncio.Event()

    async def fetch(self):
        value, self.questions = self.value, self.questions + 1
        self.asked.set()
        await self.let.wait()
        return value


@run_async
async def test_reads_that_wait_together_share_one_question():
    shared, source = SharedReads(), Source()
    source.let.set()
    assert await asyncio.gather(*(shared.read("key", source.fetch) for _ in range(1000))) == [b"old"] * 1000
    assert source.questions == 1


@run_async
async def test_a_read_after_a_write_never_gets_an_earlier_answer():
    shared, source = SharedReads(), Source()
    before = asyncio.create_task(shared.read("key", source.fetch))
    await source.asked.wait()
    source.value = b"new"
    after = asyncio.create_task(shared.read("key", source.fetch))
    source.let.set()
    assert (await before, await after) == (b"old", b"new")


@run_async
async def test_after_a_long_answer_reads_wait_and_too_many_different_ones_are_refused(monkeypatch):
    monkeypatch.setattr(reads, "BYTES_PER_S", 0.001)
    shared, source = SharedReads(), Source()
    source.let.set()
    await shared.read("long", source.fetch)
    with pytest.raises(HallError, match="already waiting"):
        await asyncio.gather(*(shared.read(page, source.fetch) for page in range(reads.MAX_WAITING + 1)))
    assert source.questions == 1
