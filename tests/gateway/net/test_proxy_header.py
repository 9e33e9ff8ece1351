import pytest

from gamehall_gateway.net.proxy_header import BadHeader, ProxyHeader

PROXY = "10.0.0.9"
_V2 = b"\r\n\r\n\0\r\nQUIT\n"
_PORTS = b"\x9c\x40\x1c\xe9"
HEADERS = [
    (b"PROXY TCP4 192.0.2.7 10.0.0.1 40000 7401\r\n", "192.0.2.7"),
    (b"PROXY TCP6 2001:db8::7 2001:db8::1 40000 7401\r\n", "2001:db8::7"),
    (b"PROXY UNKNOWN\r\n", PROXY),
    (_V2 + b"\x21\x11\0\x0c" + bytes([192, 0, 2, 7, 10, 0, 0, 1]) + _PORTS, "192.0.2.7"),
    (_V2 + b"\x21\x11\0\x12" + bytes([192, 0, 2, 7, 10, 0, 0, 1]) + _PORTS + b"\xea\0\x03abc", "192.0.2.7"),
    (_V2 + b"\x21\x21\0\x24" + (b"\x20\x01" + bytes(13) + b"\x07") * 2 + _PORTS, "2001::7"),
    (_V2 + b"\x20\0\0\0", PROXY),
]


@pytest.mark.parametrize(("data", "address"), HEADERS)
def test_a_header_gives_its_address_and_leaves_what_follows(data, address):
    header = ProxyHeader(PROXY)
    assert (header.feed(data + b"\r\nplay"), header.missing, header.address) == (b"\r\nplay", 0, address)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"do":"hello"}\n', "does not begin with a valid PROXY header"),
        (b"PROXY TCP4 192.0.2.777 10.0.0.1 1 2\r\n", "does not begin with a valid PROXY header"),
        (_V2 + b"\x21\x11\0\x02ab", "does not begin with a valid PROXY header"),
        (b"PROXY " + b"x" * 200, "longer than 107 bytes"),
        (_V2 + b"\x21\x11\xff\xff", "longer than 4096 bytes"),
    ],
)
def test_a_bad_header_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadHeader, match=cause):
        ProxyHeader(PROXY).feed(data)
