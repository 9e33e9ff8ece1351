import pytest

from gamehall_bus.config.settings import ProxySettings
from gamehall_gateway.net.trusted_proxies import TrustedProxies


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "192.0.2.7", "192.0.2.1"),
        ("10.0.0.9", "192.0.2.7", "192.0.2.7"),
        ("::ffff:10.0.0.9", "192.0.2.7", "192.0.2.7"),
        ("10.0.0.9", "127.0.0.1, 192.0.2.7, 10.0.0.8", "192.0.2.7"),
        ("10.0.0.9", "192.0.2.7:5000", "192.0.2.7"),
        ("10.0.0.9", "[2001:db8::7]:5000", "2001:db8::7"),
        ("10.0.0.9", "192.0.2.7, unknown", "10.0.0.9"),
        ("10.0.0.9", "", "10.0.0.9"),
    ],
)
def test_the_client_is_the_last_address_that_is_no_named_proxy(peer, forwarded_for, client):
    assert TrustedProxies(ProxySettings(trusted=["10.0.0.0/8"])).client_of(peer, forwarded_for) == client


def test_by_default_nobody_is_believed():
    assert TrustedProxies(ProxySettings()).client_of("127.0.0.1", "192.0.2.7") == "127.0.0.1"
