import asyncio
from unittest.mock import Mock

import pytest

from gamehall_bus.link import BUSY_MESSAGES, Link
from gamehall_bus.process.runtime import BUSY_FRAMES, Runtime
from gamehall_proto.bus_pb2 import Drop
from tests.system.simulation.world import World


def test_a_link_reports_a_batch_that_keeps_growing():
    calls = []
    link = Link(b"route", 0, lambda: calls.append(1))
    for game in range(3 * BUSY_MESSAGES):
        link.send(Drop(game=game))
    assert len(calls) == 3


def test_a_node_that_works_through_a_large_batch_can_show_meanwhile_that_it_lives():
    world = World.hall()
    [referee] = (process.node for process in world.with_role("referee"))
    beats = []
    referee.on_busy = lambda: beats.append(referee.beat())
    link = world.matchmaker.node.peers[referee.name]
    for game in range(3 * BUSY_MESSAGES):
        link.send(Drop(game=game))
    world.run(1)
    assert len(beats) == 3
    assert world.matchmaker.node.peers[referee.name] is link


@pytest.mark.needs_source
def test_so_can_a_node_that_works_through_many_small_batches():
    node = Mock(**{"settings.bus.beat_s": 3600})

    async def one_turn():
        runtime, beats = Runtime(node, Mock()), []
        runtime._end_turn = lambda: None
        for _ in range(2 * BUSY_FRAMES):
            runtime.receive(b"route", b"frame")
            beats.append(node.beat.call_count)
        return beats

    assert asyncio.run(one_turn()) == [0] * (BUSY_FRAMES - 1) + [1] * (BUSY_FRAMES + 1)
