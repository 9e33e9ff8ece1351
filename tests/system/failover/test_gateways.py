from contextlib import ExitStack, closing

import pytest

from gamehall_clients.corral.player import ErrorReceived, Won
from tests.support.halls import wait_until
from tests.system.failover.nodes import frozen, joining, open_hall, wait_until_empty
from tests.system.failover.players import Duel, Guest, crowd


@pytest.fixture
def hall(halls):
    return open_hall(halls, {"corral.move_timeout_s": 0})


@pytest.fixture
def seats(hall):
    """Each worker, with its player in a game between the two."""
    workers = hall.processes("gateway-worker")
    with ExitStack() as stack:
        seats = [(worker, stack.enter_context(closing(guest_at(hall, worker)))) for worker in workers]
        assert Duel(*(guest for _, guest in seats)).move()
        yield seats


def guest_at(hall, worker):
    """The workers share the port, so the other is kept from accepting for a moment."""
    with frozen(*set(hall.processes("gateway-worker")) - {worker}):
        guest = Guest(hall.port())
        address = guest.socket.getsockname()
        wait_until(lambda: any(each.raddr == address for each in worker.net_connections()), "the worker to accept")
    return guest


def test_the_opponent_of_a_killed_workers_player_wins(seats):
    (worker, _), (_, opponent) = seats
    worker.kill()
    assert isinstance(opponent.hear(), Won)


def test_a_stopping_worker_says_goodbye_and_the_opponent_wins(seats):
    (worker, guest), (_, opponent) = seats
    worker.terminate()
    with pytest.raises(ErrorReceived, match="the hall is stopping"):
        guest.hear()
    assert isinstance(opponent.hear(), Won)


def test_a_killed_worker_is_replaced_and_leaves_no_game_hanging(hall):
    with crowd(hall.port()) as load:
        with joining(hall, "gateway"):
            max(hall.processes("gateway-worker"), key=lambda worker: worker.num_fds()).kill()
        errors = load.resumed().errors
    assert "dropped" in errors
    assert set(errors) <= {"dropped", "early_win"}
    wait_until_empty(hall)
