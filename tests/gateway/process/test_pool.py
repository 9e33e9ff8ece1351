import resource
import socket
from contextlib import ExitStack

import pytest

from gamehall_proto.corral import Codec, Dialect, Kind
from tests.support.halls import GAMEHALL, gamehall, unavailable, wait_until
from tests.system.failover.nodes import frozen, wait_for_status

CODEC = Codec(Dialect())
PATIENT = {"corral_wire.play_timeout_s": 600, "corral.move_timeout_s": 600}


def under_descriptor_limit(limit):
    return ("sh", "-c", f'ulimit -n {limit} && exec "$@"', "sh", *GAMEHALL)


@pytest.fixture
def join():
    """Connects a client that asks to play."""
    with ExitStack() as stack:

        def connect(hall):
            client = stack.enter_context(hall.connect())
            client.sendall(CODEC.play)
            return client

        yield connect


def receive(client):
    data = b""
    while not (message := CODEC.decode(data)):
        data += (byte := client.recv(1))
        assert byte, "the hall closed the connection"
    return message[:2]


def first_kinds(clients):
    return {receive(client)[0] for client in clients}


def test_6000_bots_play_at_once_under_a_limit_of_1024_descriptors(halls, join):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if 0 <= hard < 7000:
        unavailable("7,000 descriptors")
    resource.setrlimit(resource.RLIMIT_NOFILE, (10_000 if hard < 0 else min(hard, 10_000), hard))
    hall = halls.serve({**PATIENT, "corral.size": 30}, program=under_descriptor_limit(1024))
    bots = [join(hall) for _ in range(6000)]
    assert first_kinds(bots) == {Kind.GAME}
    for bot in bots:
        bot.setblocking(False)
    wait_until(lambda: sum(map(is_asked_to_move, bots)) == 3000, "every game to be under way")
    assert len(hall.processes("gateway-worker")) >= 6


def is_asked_to_move(bot):
    try:
        return bot.recv(1, socket.MSG_PEEK) == bytes([Dialect().move_tag])
    except BlockingIOError:
        return False


def test_a_full_hall_says_so_and_admits_again_when_there_is_room(halls, join):
    hall = halls.serve({**PATIENT, "gateway.max_workers": 2}, program=under_descriptor_limit(128))
    seated = [join(hall) for _ in range(2 * 64)]
    assert first_kinds(seated) == {Kind.GAME}
    assert receive(join(hall)) == (Kind.ERROR, b"the hall is full; try again later")
    for client in seated:
        client.close()
    wait_until(lambda: not is_refused(hall), "room in the hall")


def is_refused(hall):
    with hall.connect() as client:
        client.sendall(b"\xff")
        return b"full" in receive(client)[1]


def seat(hall, join, count):
    clients = [join(hall) for _ in range(count)]
    assert first_kinds(clients) == {Kind.GAME}
    return clients


def hang_up(clients):
    for client in clients:
        client.shutdown(socket.SHUT_RDWR)


def test_a_retiring_worker_keeps_its_game_is_taken_back_for_a_burst_and_then_leaves_unnoticed(halls, join):
    hall = halls.serve({**PATIENT, "gateway.retire_after_s": 0.2}, program=under_descriptor_limit(128))
    [first] = hall.processes("gateway-worker")
    seat(hall, join, 4)
    with frozen(first):  # It then takes them all at once, before another worker can start.
        filling = [join(hall) for _ in range(60)]
    assert first_kinds(filling) == {Kind.GAME}
    at_second = seat(hall, join, 2)
    [second] = set(hall.processes("gateway-worker")) - {first}
    hang_up(filling)
    hall.wait_for_log(f"worker {second.pid} is retiring")

    burst = seat(hall, join, 70)
    assert f"worker {second.pid} accepts clients again" in hall.log
    assert set(hall.processes("gateway-worker")) == {first, second}
    wait_for_status(hall, lambda status: status["games"] == 2 + 1 + 35, "the old games and the new")

    hang_up(burst + at_second)
    hall.wait_for_log(f"worker {second.pid} has retired")
    assert hall.processes("gateway-worker") == [first]
    seat(hall, join, 2)
    wait_for_status(hall, lambda status: (status["games"], status["evictions"]) == (3, 0), "the first worker's games")
    assert hall.stop() == 0
    assert "WARNING" not in hall.log and "ERROR" not in hall.log


def test_a_killed_worker_is_replaced_for_the_newcomers_who_wait_and_none_outlives_its_gateway(halls, join):
    hall = halls.serve(PATIENT)
    [worker] = hall.processes("gateway-worker")
    worker.kill()
    hall.wait_for_log(f"process id {worker.pid} ended")
    assert first_kinds([join(hall), join(hall)]) == {Kind.GAME}

    [worker], [pool] = hall.processes("gateway-worker"), hall.processes("gateway")
    pool.kill()
    wait_until(lambda: worker not in hall.processes("gateway-worker"), "the worker to end")


def test_a_port_in_use_is_one_clear_line(halls, tmp_path):
    base_port = halls.base_port()
    with socket.create_server(("127.0.0.1", base_port + 1)):
        result = gamehall("gateway", "--base-port", base_port, cwd=tmp_path)
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    assert f"127.0.0.1:{base_port + 1}: Address already in use" in line
