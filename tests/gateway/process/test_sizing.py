import pytest

from gamehall_gateway.process.sizing import Sizing, WorkerState

WAIT_S = 30


class Pool:
    """Does what the sizing says. A worker holds 100 clients."""

    def __init__(self, *clients, min_workers=1, max_workers=32):
        self.sizing = Sizing(min_workers=min_workers, max_workers=max_workers, capacity=100, retire_after_s=WAIT_S)
        self.workers = [WorkerState(clients=each) for each in clients]
        self.serving_at(0)

    def serving_at(self, now, *clients):
        """The places of the workers that serve, once they have these numbers of clients."""
        for worker, count in zip(self.workers, clients, strict=False):
            worker.clients = count
        chosen = self.sizing.choose(self.workers, now)
        for worker in self.workers:
            worker.serving = worker in chosen
        return [place for place, worker in enumerate(self.workers) if worker.serving]

    def needs_worker(self):
        return self.sizing.needs_worker(self.workers)


def test_the_workers_with_the_fewest_clients_retire_together_after_the_wait():
    pool = Pool(5, 60, 1, 40, 0)
    assert pool.sizing.review_at == WAIT_S
    assert pool.serving_at(WAIT_S - 1) == [0, 1, 2, 3, 4]
    assert pool.serving_at(WAIT_S) == [1, 3]
    assert pool.sizing.review_at is None


def test_an_empty_hall_keeps_its_oldest_workers_up_to_the_minimum():
    pool = Pool(*[0] * 30, min_workers=2)
    assert pool.serving_at(WAIT_S) == [0, 1]
    assert not pool.needs_worker()


@pytest.mark.parametrize(("clients", "serving"), [((40, 30), [0]), ((40, 31), [0, 1])])
def test_a_worker_retires_only_if_the_others_would_have_a_margin(clients, serving):
    assert Pool(*clients).serving_at(WAIT_S) == serving


def test_a_rise_restarts_the_wait_only_for_the_workers_that_it_needed():
    pool = Pool(10, 10, 10)
    pool.serving_at(10, 50, 40, 10)
    pool.serving_at(20, 10, 10, 10)
    assert pool.serving_at(WAIT_S) == [0, 1]
    assert pool.sizing.review_at == 20 + WAIT_S
    assert pool.serving_at(20 + WAIT_S) == [0]


@pytest.mark.parametrize("count", [1, 2, 31])
def test_a_worker_that_was_added_stays_while_the_load_that_called_for_it_does(count):
    pool = Pool(*[90] * count)
    assert pool.needs_worker()
    pool.workers.append(WorkerState())
    pool.serving_at(1)
    assert len(pool.serving_at(100 * WAIT_S)) == count + 1
    assert not pool.needs_worker()


def test_retiring_workers_are_taken_back_one_by_one_and_fullest_first_before_any_is_started():
    pool = Pool(20, 1, 5)
    assert pool.serving_at(WAIT_S) == [0]
    assert pool.serving_at(31, 89) == [0]
    assert pool.serving_at(32, 90) == [0, 2]
    assert pool.serving_at(33, 100, 1, 90) == [0, 1, 2]
    assert not pool.needs_worker()
    pool.serving_at(34, 100, 90, 100)
    assert pool.needs_worker()


def test_a_retiring_worker_takes_the_place_of_one_that_died():
    pool = Pool(20, 10, 5, min_workers=2)
    assert pool.serving_at(WAIT_S) == [0, 1]
    del pool.workers[0]
    assert pool.serving_at(31) == [0, 1]
    assert not pool.needs_worker()


def test_a_worker_whose_clients_stay_changes_places_with_one_that_has_emptied():
    pool = Pool(2, 30)
    assert pool.serving_at(WAIT_S) == [1]
    assert pool.serving_at(31, 2, 1) == [1]
    assert pool.serving_at(32, 2, 0) == [0]
    assert pool.serving_at(33) == [0]


@pytest.mark.parametrize(("max_workers", "is_started"), [(2, False), (3, True)])
def test_a_worker_that_is_leaving_is_not_taken_back_and_counts_towards_the_most(max_workers, is_started):
    pool = Pool(20, 0, max_workers=max_workers)
    pool.serving_at(WAIT_S)
    pool.workers[1].leaving = True
    assert pool.serving_at(31, 100) == [0]
    assert pool.needs_worker() == is_started
    assert not pool.sizing.is_full(pool.workers)
