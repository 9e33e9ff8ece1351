import os

import pytest

from gamehall_clients.books.workers import WorkerDied, map_in_workers


def test_a_worker_that_dies_is_reported_and_not_waited_for():
    with pytest.raises(WorkerDied):
        list(map_in_workers(os._exit, [1, bytes(1 << 20)], 1))
