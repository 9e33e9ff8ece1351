"""Each connection gets a bounded share of a gateway's turn."""

import pytest

from gamehall_gateway.net.backlog import FREE_WORK, WORK_PER_TURN, Backlog
from tests.support.entrants import PLAY, speak
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import World


class Reader:
    def __init__(self):
        self.done = []
        self.paused = self.is_lost = False

    def steps(self, *works):
        for work in works:
            yield work
            self.done.append(work)

    def set_paused(self, paused):
        self.paused = paused

    def lost(self, why_dropped=""):
        self.is_lost = True


def flooded(count):
    backlog, flooders = Backlog(), [Reader() for _ in range(count)]
    for each in flooders:
        backlog.run(each, each.steps(*[1] * 1000))
    return backlog, flooders


def test_a_turn_does_bounded_work_and_shares_it_equally():
    backlog, flooders = flooded(10)
    backlog.end_turn(0)
    before = [len(each.done) for each in flooders]
    assert sum(before) == 10 * FREE_WORK + WORK_PER_TURN
    backlog.end_turn(0)
    assert [len(each.done) for each in flooders] == [done + WORK_PER_TURN // 10 for done in before]
    assert all(each.paused for each in flooders)


def test_a_move_is_done_at_once_and_a_longer_request_passes_a_flood():
    (backlog, _), mover, asker = flooded(10), Reader(), Reader()
    backlog.run(mover, mover.steps(FREE_WORK))
    backlog.run(asker, asker.steps(FREE_WORK + 1))
    assert (mover.done, mover.paused, asker.done, asker.paused) == ([FREE_WORK], False, [], True)
    backlog.end_turn(0), backlog.end_turn(0)
    assert (asker.done, asker.paused) == ([FREE_WORK + 1], False)


def test_a_readers_steps_keep_their_order():
    (backlog, _), reader = flooded(1), Reader()
    backlog.run(reader, reader.steps(50))
    backlog.run(reader, reader.steps(1))
    while backlog.waiting:
        backlog.end_turn(0)
    assert reader.done == [50, 1]


def test_a_fault_in_a_waiting_step_ends_only_its_connection(caplog):
    (backlog, [flooder]), faulty = flooded(1), Reader()
    backlog.run(faulty, (10 // divisor for divisor in (1, 0)))
    while backlog.waiting:
        backlog.end_turn(0)
    assert (faulty.is_lost, flooder.is_lost, len(flooder.done)) == (True, False, 1000)
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("protocol", ["text", "json_lines", "chess", "battle"])
@pytest.mark.parametrize("line", [b"x\n", b"\n"])
def test_a_game_goes_on_while_a_burst_waits(protocol, line):
    world = World.hall()
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob")
    for _ in range(20):
        world.connect(protocol).send(line * 900)
    ann.do("move", action=5, position=1)
    assert bob.events("state")[-1]["your_turn"]
    assert len(ann.connection.gateway.node.backlog.waiting) == 20


def test_a_burst_of_corral_extensions_waits_too():
    world = World.hall()
    players = [speak(world, "corral", PLAY) for _ in range(2)]
    mover = max(players, key=lambda each: len(each.read()))
    mover.send(b"\x03\x00" * 2000)
    assert len(mover.gateway.node.backlog.waiting) == 1


def test_requests_that_gathered_behind_a_query_are_not_all_answered_in_one_turn():
    world = World.hall()
    ann = TextClient.login(world, "ann")
    world.matchmaker.freeze()
    ann.send("WHO\n" + "HELP\n" * 900)
    world.run(1.5)
    world.matchmaker.thaw()
    assert 0 < len(ann.messages()) < 900


def test_all_of_a_burst_is_answered_before_a_half_close_takes_effect():
    world = World.hall()
    ann = TextClient(world)
    ann.connection.send(b"x\n" * 500 + b"LOGIN ann")
    ann.connection.half_close()
    world.run(2)
    assert [each["status"] for each in ann.messages()] == [400] * 500 + [200]
    assert ann.closed
