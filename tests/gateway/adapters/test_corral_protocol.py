"""The Corral protocol, against a whole hall on a fake clock."""

from random import Random

import pytest

from gamehall_clients.corral.strategies import STRATEGIES
from gamehall_proto.journal_pb2 import Ending
from tests.system.simulation.world import World

PLAY, QUIT, WIN, LOSE, EMPTY_MOVE = b"\x04", b"\x05", b"\x06", b"\x02", b"\x03\x00"
SIZE = 30


@pytest.fixture(params=[1, 2], ids=["one gateway", "two gateways"])
def world(request):
    return World.hall(gateways=request.param, games={"corral": {"size": SIZE, "knights": 4}})


def join(world, gateway=0):
    client = world.connect("corral", gateway)
    client.send(PLAY)
    return client


def pair(world):
    """The first mover, its opponent, and the move message that the first mover got."""
    clients = [join(world, 0), join(world, -1)]
    (first, mover), (second, other) = sorted(((c.read(), c) for c in clients), key=lambda each: -len(each[0]))
    assert first[:2] == second == bytes([1, SIZE])
    return mover, other, first[2:]


def reply(move):
    return move[:2] + STRATEGIES["random"](SIZE, move[2:], Random(0))


def error_of(client):
    data = client.read()
    assert (data[0], data[1], client.closed) == (0, len(data) - 2, True)
    return data[2:].decode()


def test_loser_is_closed_and_winner_is_paired_again_without_play(world):
    mover, other, move = pair(world)
    while move != WIN:
        mover.send(reply(move))
        mover, other = other, mover
        move = mover.read()
    assert (other.read(), other.closed, mover.closed) == (LOSE, True, False)
    join(world)
    assert mover.read()[:2] == bytes([1, SIZE])


def test_a_move_may_arrive_a_byte_at_a_time_with_its_knights_reversed(world):
    mover, other, move = pair(world)
    squares = reply(move)[2:]
    for byte in move[:2] + b"".join(squares[at : at + 2] for at in (6, 4, 2, 0)):
        mover.send(bytes([byte]))
        world.run(0.01)
    assert other.read()[0] == 3
    assert not mover.closed


def test_play_is_due_in_five_seconds_and_waiting_has_no_limit(world):
    silent, waiting = world.connect("corral"), join(world)
    world.run(4.8)
    assert not silent.closed
    world.run(0.4)
    assert "no play message within 5 s" in error_of(silent)
    world.run(120)
    assert (waiting.read(), waiting.closed) == (b"", False)


def test_a_move_is_due_in_ten_seconds(world):
    mover, other, _ = pair(world)
    world.run(9.7)
    assert not mover.closed
    world.run(0.6)
    assert "no move within 10 s" in error_of(mover)
    assert other.read() == WIN


def test_each_of_ten_empty_moves_buys_thirty_seconds_in_every_turn(world):
    mover, other, move = pair(world)
    for _ in range(3):
        for _ in range(10):
            mover.send(EMPTY_MOVE)
            world.run(29.5)
        mover.send(reply(move))
        mover, other = other, mover
        move = mover.read()
        assert move[0] == 3
    mover.send(EMPTY_MOVE)
    world.run(30.4)
    assert "time-out" in error_of(mover)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (EMPTY_MOVE * 11, "more than 10 extensions"),
        (EMPTY_MOVE * 5000, "more than 10 extensions"),
        (b"\x63", "unknown tag 99"),
        (WIN, "only the server sends a win"),
        (PLAY, "a second play"),
        (b"\x03\x01\x05\x05", "illegal move"),
        (b"\x03\x04" + b"\xc8" * 8, "off the 30 x 30 board"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_and_the_opponent_wins(world, sent, cause):
    mover, other, _ = pair(world)
    mover.send(sent)
    assert cause in error_of(mover)
    assert (other.read(), other.closed) == (WIN, False)


def test_a_move_behind_an_eleventh_empty_one_is_not_relayed(world):
    mover, other, move = pair(world)
    mover.send(EMPTY_MOVE * 11 + reply(move))
    assert other.read() == WIN


def test_a_move_out_of_turn_is_an_error(world):
    mover, other, move = pair(world)
    other.send(reply(move))
    assert "out of turn" in error_of(other)
    assert mover.read() == WIN


def test_a_move_before_any_game_is_an_error(world):
    client = join(world)
    client.send(EMPTY_MOVE)
    assert "outside a game" in error_of(client)


@pytest.mark.parametrize("parting", [QUIT, b"\x00\x04oops", b"\x00\x02\x1b\xff", None])
def test_a_leaver_gets_nothing_and_its_opponent_wins(world, parting):
    mover, other, _ = pair(world)
    mover.send(parting) if parting else mover.disconnect()
    assert (mover.read(), mover.closed, other.read()) == (b"", True, WIN)


def test_a_clients_error_is_logged_as_plain_text(world, caplog):
    join(world).send(b"\x00\x05oo\x1bps")
    assert "oo?ps" in caplog.text


def test_a_waiting_client_that_leaves_is_not_paired(world):
    join(world).send(QUIT)
    newcomer = join(world, -1)
    assert newcomer.read() == b""
    join(world)
    assert newcomer.read()[:2] == bytes([1, SIZE])


def test_a_winners_play_is_ignored_even_in_its_next_game(world):
    mover, winner, _ = pair(world)
    mover.send(QUIT)
    join(world)
    assert winner.read()[:3] == WIN + bytes([1, SIZE])
    winner.send(PLAY)
    assert (winner.read(), winner.closed) == (b"", False)


def test_an_early_winner_is_paired_again_once_its_move_has_come(world):
    winner, other, move = pair(world)
    other.send(QUIT)
    join(world)
    assert winner.read() == WIN
    winner.send(EMPTY_MOVE)
    world.run(20)
    assert winner.read() == b""
    winner.send(reply(move))
    assert winner.read()[:2] == bytes([1, SIZE])


def test_an_early_winner_is_paired_again_once_its_deadline_has_passed(world):
    winner, other, _ = pair(world)
    world.run(4)
    other.send(QUIT)
    join(world)
    world.run(5.5)
    assert winner.read() == WIN
    world.run(0.7)
    assert winner.read()[:2] == bytes([1, SIZE])


def test_tags_and_widths_follow_the_settings():
    wire = {"play_tag": 80, "game_tag": 71, "move_tag": 77, "size_width": 4, "count_width": 2, "coordinate_width": 2}
    world = World.hall(corral_wire=wire, games={"corral": {"size": 9, "knights": 1}})
    clients = [world.connect("corral") for _ in "ab"]
    for client in clients:
        client.send(b"P")
    idle, mover = sorted((client.read() for client in clients), key=len)
    assert idle == b"G\0\0\0\x09"
    assert (mover[:8], len(mover)) == (idle + b"M\0\x01", 12)


def test_nodes_start_in_any_order_and_a_later_referee_gets_games():
    world = World()
    world.start_gateway()
    clients = [join(world), join(world)]
    first = world.start_referee()
    world.run(1)
    world.start_matchmaker()
    world.run(3)
    assert all(client.read()[:1] == b"\x01" for client in clients)
    second = world.start_referee()
    world.run(0.2)
    join(world), join(world)
    world.run(0.1)
    assert len(first.node.games) == len(second.node.games) == 1


def test_the_record_quotes_the_squares_of_an_illegal_move(world):
    mover, _, _ = pair(world)
    mover.send(b"\x03\x02\x05\x06\x07\x08")
    world.run(2)
    [result] = world.database.results.values()
    assert Ending.FromString(result.ending).detail.endswith("; it sent (5,6) (7,8)")
