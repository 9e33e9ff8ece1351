import pytest

from gamehall_bus.config.settings import PerAddressSettings
from gamehall_gateway.net import address_limits
from gamehall_gateway.net.address_limits import AddressLimits

ANN, BOB = "192.0.2.1", "192.0.2.2"


def limits(**settings):
    return AddressLimits(PerAddressSettings(**settings))


def test_an_address_at_its_limit_gets_in_again_when_a_connection_goes():
    two = limits(max_connections=2)
    assert [two.admit(address, 0) for address in (ANN, ANN, BOB)] == [None] * 3
    assert "2 at once" in two.admit(ANN, 0)
    two.release(ANN)
    assert two.admit(ANN, 0) is None


def test_new_connections_are_allowed_again_as_time_passes_however_many_were_refused():
    two = limits(max_new_per_s=2)
    assert [two.admit(ANN, 0), two.admit(ANN, 0)] == [None, None]
    assert all("2 a second" in two.admit(ANN, 0.1) for _ in range(10))
    assert two.admit(ANN, 0.5) is None


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("2001:db8::1", "2001:db8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        (ANN, f"::ffff:{ANN}", True),
        (f"::ffff:{ANN}", f"::ffff:{BOB}", False),
        ("fe80::1%eth0", "fe80::2%eth0", True),
        ("127.0.0.1", "127.0.0.1", False),
    ],
)
def test_which_addresses_share_a_limit(first, second, shared):
    one = limits(max_connections=1)
    one.admit(first, 0)
    assert bool(one.admit(second, 0)) == shared


def test_an_exempt_network_has_no_limits():
    one = limits(max_connections=1, max_new_per_s=1, exempt=["192.0.2.7/24"])
    assert [one.admit(ANN, 0), one.admit(ANN, 0)] == [None, None]


def test_only_the_busiest_addresses_are_remembered(monkeypatch):
    monkeypatch.setattr(address_limits, "MAX_REMEMBERED", 2)
    one = limits(max_new_per_s=1)
    for address in (ANN, BOB, ANN, "192.0.2.3"):
        one.admit(address, 0)
    assert one.admit(ANN, 0)
    assert one.admit(BOB, 0) is None
