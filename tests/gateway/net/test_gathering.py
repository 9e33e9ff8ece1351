"""How long a worker lets input gather."""

import pytest

from gamehall_gateway.net.gathering import gather_s


@pytest.mark.parametrize(
    ("games", "workers", "expected_s"),
    [
        (1, 1, 0),
        (1999, 30, 0),
        (5000, 1, 0.01),
        (250_000, 1, 0.02),
        (10_000, 5, 0.02),
        (10_000, 15, 0.06),
        (10_000, 99, 0.1),
    ],
)
def test_only_a_busy_worker_waits_and_it_waits_longer_among_many(games, workers, expected_s):
    assert gather_s(games, workers) == pytest.approx(expected_s)
