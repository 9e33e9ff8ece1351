import logging

import pytest

from gamehall_bus.node import TICK_S
from gamehall_matchmaker.games import directory
from gamehall_matchmaker.games.event_log import GAMES_PER_LINE, EventLog
from gamehall_proto.corral import Codec, Dialect
from gamehall_proto.status_pb2 import StatusQuery
from tests.system.simulation.world import World

CODEC = Codec(Dialect())


@pytest.fixture
def world():
    return World.hall(games={"corral": {"move_timeout_s": 600}})


def join(world, count):
    clients = [world.connect("corral") for _ in range(count)]
    for client in clients:
        client.send(CODEC.play)
    world.run(2.5)
    return clients


def status(world):
    return world.matchmaker.node.status.status(StatusQuery())


def test_status_counts_players_games_and_relay_times(world):
    join(world, 5)
    now = status(world)
    assert (now.trouble, now.players, now.waiting, now.games) == ("", 5, 1, 2)
    assert {node.role: node.games for node in now.nodes} == {"matchmaker": 2, "referee": 2, "gateway": 2}
    assert 0 < now.relay.sum_s / sum(now.relay.counts) < 0.01


def test_an_action_is_counted_once_and_the_rate_falls_back(world):
    join(world, 2)[0].disconnect()
    world.run(5)
    now = status(world)
    assert (now.moves, now.moves_per_s, now.games, now.players) == (1, 0, 0, 1)
    none = dict.fromkeys(["battle", "chess", "corral", "go", "tictactoe"], 0)
    assert (now.games_started, now.games_ended, now.games_void) == (none | {"corral": 1}, none | {"corral": 1}, none)


def test_a_gateway_that_leaves_is_no_news_to_a_referee(world, caplog):
    caplog.set_level(logging.INFO)
    [gateway], [referee] = world.with_role("gateway"), world.with_role("referee")
    gateway.call(gateway.node.stop)
    world.run(5)
    assert gateway.name not in referee.node.peers
    assert not [message for message in caplog.messages if "lost the link" in message]


@pytest.mark.needs_source
@pytest.mark.parametrize(("busy_games", "at_once"), [(4, 1), (5, 4)])
def test_a_busy_hall_hands_fewer_games_over_in_a_turn(world, monkeypatch, busy_games, at_once):
    monkeypatch.setattr(directory, "BUSY_GAMES", busy_games)
    monkeypatch.setattr(directory, "HAND_OVERS_PER_BUSY_TURN", 1)
    join(world, 16)
    listed = world.matchmaker.node.directory
    listed.strand("a test", lambda live_game: live_game.game % 2 == 1)
    listed.hand_over_stranded()
    assert status(world).hand_overs == at_once
    world.run(1)
    assert (status(world).hand_overs, len(world.with_role("referee")[0].node.by_epoch)) == (4, 8)


def test_games_handed_over_together_share_a_line(world, caplog):
    caplog.set_level(logging.INFO)
    join(world, 6)
    [old], new = world.with_role("referee"), world.start_referee()
    old.kill()
    world.run(4)
    [record] = [record for record in caplog.records if "handed" in record.message]
    assert record.message.startswith(f"handed from {old} to {new} (")
    assert (sorted(record.games), status(world).hand_overs) == ([1, 2, 3], 3)


def test_a_lost_gateway_shows_as_an_eviction_and_void_games(world, caplog):
    caplog.set_level(logging.INFO)
    join(world, 4)
    world.with_role("gateway")[0].kill()
    world.run(6)
    now = status(world)
    assert (now.trouble, now.evictions, now.games_void["corral"], now.players) == ("no gateway is up", 1, 2, 0)
    assert "void (the hall lost every player's gateway): games 1 2" in caplog.messages


def test_a_line_lists_a_bounded_number_of_games(caplog):
    caplog.set_level(logging.INFO)
    event_log = EventLog()
    for game in range(GAMES_PER_LINE + 1):
        event_log.note(game, "void")
    event_log.write()
    event_log.write()
    assert [len(record.games) for record in caplog.records] == [GAMES_PER_LINE, 1]


def test_an_idle_node_sleeps_until_its_next_heartbeat_and_a_deadline_wakes_it(world):
    world.run(2)
    node = world.with_role("gateway")[0].node
    while node.wake_at < node.now + 3 * TICK_S:
        assert world.now < 4, "it never sleeps"
        world.run(TICK_S)
    assert node.wake_at <= node.now + world.settings.bus.idle_beat_s
    node.timers.deadlines[object()] = node.now + 1
    node.flush()
    assert node.wake_at <= node.now + TICK_S
