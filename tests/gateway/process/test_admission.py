"""A seat's connection does not count towards its address's limits, and frees nobody else from them."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_gateway.process import admission
from tests.matchmaker.runners.work import HandRunner, Source
from tests.system.simulation.world import World

PROXY = "192.0.2.1"


@pytest.mark.parametrize("limit", ["max_connections", "max_new_per_s"])
def test_students_behind_a_runners_proxy_keep_their_limit(monkeypatch, limit):
    monkeypatch.setattr(admission, "time", SimpleNamespace(monotonic=lambda: 1))
    door = admission.Admission(Settings(per_address={limit: 2}), lambda protocol, wire: "session")
    for _ in range(5):
        seat = Mock()
        assert door.admit("json_lines", PROXY, seat)
        door.stop_counting(seat)
    assert [door.admit("json_lines", PROXY, Mock()) for _ in range(3)] == ["session", "session", None]


def test_a_seats_login_is_reported_and_is_no_house_players():
    world, wires = World.hall(), []
    logins = world.with_role("gateway")[0].node.logins
    logins.on_job_login = wires.append
    Source(world).game()
    HandRunner(world).log_in(0)
    assert len(wires) == 1 and not logins.house_wires()
