"""What a proxy says of its client: the PROXY header, and `X-Forwarded-For`."""

from ipaddress import ip_address

from hypothesis import given

from gamehall_bus.config.settings import ProxySettings
from gamehall_gateway.net.proxy_header import BadHeader, ProxyHeader
from gamehall_gateway.net.trusted_proxies import TrustedProxies
from tests.gateway.net.test_proxy_header import HEADERS, PROXY
from tests.system.fuzz.inputs import among, cuts, pieces, spoilt, texts


def outcome(parts):
    header = ProxyHeader(PROXY)
    try:
        rest = b"".join(map(header.feed, parts))
    except BadHeader as error:
        return str(error)
    return ip_address(header.address), bool(header.missing), rest


@given(spoilt(among(*(header + b"hello\n" for header, _ in HEADERS))), cuts)
def test_any_header_gives_an_address_or_a_cause_however_it_is_cut(data, places):
    assert outcome(pieces(data, places)) == outcome([data])


@given(spoilt(among("10.0.0.1", "192.0.2.1:80, [2001:db8::1]:80", "unknown, ::ffff:10.0.0.2"), texts) | texts)
def test_any_forwarded_list_gives_an_address_and_cannot_hide_the_one_that_the_proxy_added(header):
    proxies = TrustedProxies(ProxySettings(trusted=["10.0.0.0/8"]))
    assert ip_address(proxies.client_of("10.0.0.9", header))
    assert proxies.client_of("10.0.0.9", f"{header}, 192.0.2.7") == "192.0.2.7"
