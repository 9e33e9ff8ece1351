import asyncio

import pytest

from gamehall_gateway.web import reads
from gamehall_gateway.web.reads import Answer, SharedReads
from gamehall_proto.errors import HallError
from tests.gateway.web.visitors import run_async

OLD, NEW = Answer(b"old"), Answer(b"new")


class Source:
    """Answers with its value at the time of the question, once it is let."""

    def __init__(self):
        self.value, self.questions = OLD, 0
        self.asked, self.let = asyncio.Event(), asyncio.Event()

    async def fetch(self):
        value, self.questions = self.value, self.questions + 1
        self.asked.set()
        await self.let.wait()
        return value


@run_async
async def test_reads_that_wait_together_share_one_question():
    shared, source = SharedReads(2), Source()
    source.let.set()
    assert await asyncio.gather(*(shared.read(n % 7, "key", source.fetch) for n in range(1000))) == [OLD] * 1000
    assert source.questions == 1


@run_async
async def test_a_read_after_a_write_never_gets_an_earlier_answer():
    shared, source = SharedReads(2), Source()
    before = asyncio.create_task(shared.read("ann", "key", source.fetch))
    await source.asked.wait()
    source.value = NEW
    after = asyncio.create_task(shared.read("ann", "key", source.fetch))
    source.let.set()
    assert (await before, await after) == (OLD, NEW)


@run_async
async def test_after_a_long_answer_reads_wait_and_too_many_different_ones_are_refused(monkeypatch):
    monkeypatch.setattr(reads, "BYTES_PER_S", 0.001)
    shared, source = SharedReads(2), Source()
    source.let.set()
    await shared.read("ann", "long", source.fetch)
    with pytest.raises(HallError, match="already waiting"):
        await asyncio.gather(*(shared.read("ann", page, source.fetch) for page in range(reads.MAX_WAITING + 1)))
    assert source.questions == 1


async def flood(shared, source, visitor, count=reads.MAX_WAITING):
    tasks = [asyncio.create_task(shared.read(visitor, (visitor, page), source.fetch)) for page in range(count)]
    await source.asked.wait()
    return tasks


async def at_once():
    return NEW


@run_async
async def test_a_visitor_whose_reads_are_many_and_slow_keeps_nobody_else_waiting():
    shared, source = SharedReads(1), Source()
    waiting = await flood(shared, source, "ann")
    assert await shared.read("bob", "key", at_once) == NEW
    assert await shared.read("bob", ("ann", len(waiting) - 1), at_once) == NEW == await waiting[-1]
    assert source.questions == 1


@run_async
async def test_a_visitor_who_has_used_up_its_pace_has_not_used_up_the_ports(monkeypatch):
    monkeypatch.setattr(reads, "BYTES_PER_S", len(OLD.body) / reads.PORT_BURST_S)
    monkeypatch.setattr(reads, "MAX_WAIT_S", 0.05)
    shared = SharedReads(1)
    await shared.read("ann", "long", at_once)
    with pytest.raises(HallError, match="for its turn"):
        await shared.read("ann", "long", at_once)
    assert await shared.read("bob", "long", at_once) == NEW


@run_async
async def test_at_a_crowded_port_each_visitor_still_has_one_place_in_the_line():
    shared, source = SharedReads(1), Source()
    crowd = [await flood(shared, source, visitor) for visitor in range(reads.CROWDED // reads.MAX_WAITING + 1)]
    first, second = await flood(shared, source, "bob", 2)
    with pytest.raises(HallError, match="already waiting"):
        await second
    source.let.set()
    assert await first == OLD
    assert source.questions < len(crowd) * 4
    await asyncio.gather(*(task for tasks in crowd for task in tasks if task.done()), return_exceptions=True)
