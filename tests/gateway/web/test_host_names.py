import socket

import aiohttp
import pytest
import trustme
from pydantic import ValidationError

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.certificate import Certificate
from gamehall_gateway.web.host_names import HostNames
from tests.gateway.web.visitors import fetch, run_async, visit

WEB = {"names": ["Games.Example.org.", "*.halls.example.org"], "origins": ["https://site.example.org:8443"]}
NAMES = HostNames(Settings(host="bound.example.org", web=WEB), None)


@pytest.mark.parametrize(
    "host",
    [
        *("", "localhost:7400", "LOCALHOST.", "a.localhost", "192.0.2.1:80", "[::1]:7400", "gateway:7400"),
        *("games.example.org:443", "a.halls.example.org", "site.example.org", "bound.example.org"),
        pytest.param(socket.gethostname(), id="this machine"),
    ],
)
def test_addresses_local_names_and_the_operators_names_are_let_in(host):
    assert NAMES.refusal(host) is None


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "a.games.example.org"]
)
def test_another_name_is_refused_with_the_setting_that_would_let_it_in(host):
    assert "web.names" in NAMES.refusal(host)


def test_a_name_with_a_scheme_is_no_setting():
    with pytest.raises(ValidationError, match="no scheme or port"):
        Settings(web={"names": ["https://hall.example.org"]})


def test_the_names_of_the_certificate_and_of_its_renewal_are_let_in(tmp_path):
    file, issuer = tmp_path / "chain", trustme.CA().create_child_ca()
    issuer.issue_cert("old.example.org").private_key_and_cert_chain_pem.write_to_path(file)
    names = HostNames(Settings(), certificate := Certificate(file, file))
    assert (names.refusal("old.example.org"), bool(names.refusal("a.new.example.org"))) == (None, True)
    issuer.issue_cert("*.new.example.org").private_key_and_cert_chain_pem.write_to_path(file)
    certificate.context()
    assert names.refusal("a.new.example.org") is None


@run_async
async def test_a_page_that_points_its_own_name_at_the_hall_can_neither_read_nor_post_nor_play(hall):
    host = f"other.example:{hall.port('web')}"
    headers = {"Host": host, "Origin": f"http://{host}"}
    async with visit(hall) as http:
        for method, path in (("GET", "/"), ("GET", "/api/games"), ("POST", "/api/connections")):
            assert (await fetch(http, path, method, headers=headers))[0] == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect("/ws", headers=headers)
