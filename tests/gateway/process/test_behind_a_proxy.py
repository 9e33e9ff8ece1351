"""A real hall behind a real HAProxy, which hides its clients' addresses."""

import json
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest

from gamehall_proto.protocols import PROTOCOLS
from tests.gateway.process.test_public_host import get, read_to_end
from tests.support.halls import PATIENCE_S, require_program, wait_until

PROXY = "127.0.9.1"
LIMIT = 2
TOO_MANY = f"too many connections from your address: the limit is {LIMIT} at once"
HELLO = b'{"do":"hello","version":1}\n'
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
_CONFIGURATION = """
defaults
    timeout connect 1m
    timeout client 1m
    timeout server 1m
    source {proxy}
listen json_v1
    bind 127.0.0.1:{json_v1}
    server hall 127.0.0.1:{proxied_json_lines} send-proxy
listen json_v2
    bind 127.0.0.1:{json_v2}
    server hall 127.0.0.1:{proxied_json_lines} send-proxy-v2 check inter 200
listen go
    bind 127.0.0.1:{go}
    server hall 127.0.0.1:{proxied_go} send-proxy-v2
listen web_tcp
    bind 127.0.0.1:{web_tcp}
    server hall 127.0.0.1:{proxied_web} send-proxy-v2 check inter 200
listen web_http
    mode http
    option forwardfor
    bind 127.0.0.1:{web_http}
    server hall 127.0.0.1:{web}
"""


@pytest.fixture(scope="module")
def ports(module_halls):
    """The balancer's, and the hall's own."""
    haproxy = require_program("haproxy")
    front, proxied = module_halls.base_port(), module_halls.base_port()
    limits = {"per_address.max_connections": LIMIT, "per_address.max_requests_per_s": 1, "per_address.exempt": "[]"}
    hall = module_halls.serve({"proxy.trusted": json.dumps([PROXY]), "proxy.base_port": proxied, **limits})
    ports = {name: front + index for index, name in enumerate(["json_v1", "json_v2", "go", "web_tcp", "web_http"])}
    ports |= {f"proxied_{name}": proxied + each.port_offset for name, each in PROTOCOLS.items()}
    ports["web"] = hall.port("web")
    (file := hall.folder / "haproxy.cfg").write_text(_CONFIGURATION.format(proxy=PROXY, **ports))
    with subprocess.Popen([haproxy, "-db", "-f", file]) as balancer:
        try:
            wait_until(lambda: _listens(ports["web_http"]), "HAProxy")
            yield ports | {"hall": hall}
        finally:
            balancer.kill()
    assert "Traceback" not in hall.log


def _listens(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


@pytest.fixture
def connect(ports):
    with ExitStack() as stack:
        yield lambda name, source: stack.enter_context(
            socket.create_connection(("127.0.0.1", ports[name]), PATIENCE_S, (source, 0))
        )


def greeted(client):
    client.sendall(HELLO)
    return json.loads(client.recv(4096))


def asked(client, path, headers=None):
    """The status of a request, whose connection stays open."""
    fields = "".join(f"{name}: {value}\r\n" for name, value in {"Host": "localhost", **(headers or {})}.items())
    client.sendall(f"GET {path} HTTP/1.1\r\n{fields}\r\n".encode())
    return int(client.recv(4096).split()[1])


@pytest.mark.parametrize(
    ("name", "ann", "bob"), [("json_v1", "127.0.1.1", "127.0.1.2"), ("json_v2", "127.0.1.3", "127.0.1.4")]
)
def test_each_client_of_the_proxy_has_its_own_limit(connect, name, ann, bob):
    held = [connect(name, ann) for _ in range(LIMIT)]
    assert all(greeted(client)["ok"] for client in held)
    assert greeted(connect(name, ann))["message"] == TOO_MANY
    assert greeted(connect(name, bob))["ok"]
    held[0].close()
    wait_until(lambda: greeted(connect(name, ann)).get("ok"), "the closed connection to be forgotten")


def test_a_protocol_in_which_the_hall_speaks_first_works(connect):
    assert json.loads(connect("go", "127.0.2.1").recv(4096)) == ["register"]


@pytest.mark.parametrize(
    ("name", "ann", "bob"), [("web_tcp", "127.0.3.1", "127.0.3.2"), ("web_http", "127.0.3.3", "127.0.3.4")]
)
def test_websockets_count_against_the_visitor(connect, name, ann, bob):
    forged = {**UPGRADE, "X-Forwarded-For": "192.0.2.1"}
    assert [asked(connect(name, ann), "/ws", UPGRADE) for _ in range(LIMIT)] == [101] * LIMIT
    assert asked(connect(name, ann), "/ws", forged) == 429
    assert asked(connect(name, bob), "/ws", UPGRADE) == 101


def test_requests_count_against_the_visitor(connect):
    assert any(get(connect("web_http", "127.0.4.1"), "/api/health")[0] == 429 for _ in range(500))
    assert get(connect("web_http", "127.0.4.2"), "/api/health")[0] == 200


def test_a_client_that_comes_directly_cannot_name_another_address(connect):
    forged = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(250))
    answers = (get(connect("web", "127.0.5.1"), "/api/health", headers)[1] for headers in forged)
    assert any("too many requests from your address" in answer for answer in answers)


@pytest.mark.parametrize("protocol", ["json_lines", "web"])
@pytest.mark.parametrize(
    ("source", "data", "logged"),
    [
        ("127.0.6.1", b"PROXY TCP4 192.0.2.7 127.0.0.1 1 2\r\n" + HELLO, "turning 127.0.6.1 away from a proxy port"),
        (PROXY, HELLO, f"the proxy {PROXY}: it does not begin with a valid PROXY header"),
    ],
)
def test_a_proxy_port_drops_a_stranger_and_a_connection_with_no_header(ports, connect, protocol, source, data, logged):
    client = connect(f"proxied_{protocol}", source)
    with suppress(ConnectionError):
        client.sendall(data)
        assert read_to_end(client) == b""
    ports["hall"].wait_for_log(logged)
