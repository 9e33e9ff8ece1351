from gamehall_bus.link import BUSY_MESSAGES, Link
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
