import asyncio
import ssl

import pytest
import trustme

from gamehall_clients import ClientError, Connection, ConnectionLost
from gamehall_clients.sdk.dial import dial
from gamehall_clients.sdk.pinning import pinned_to
from tests.support.halls import gamehall

ISSUER = trustme.CA().create_child_ca()
OLD, NEW, OTHER = (ISSUER.issue_cert("hall.example.org") for _ in range(3))


@pytest.fixture
def file(tmp_path):
    OLD.private_key_and_cert_chain_pem.write_to_path(tmp_path / "chain")
    return tmp_path / "chain"


@pytest.fixture
def greet(loop):
    """Says hello to a server that has this certificate."""

    async def answer(reader, writer):
        await reader.readline()
        writer.write(b'{"ok":true}\n')
        writer.close()

    async def run(certificate, tls):
        certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=context) as server:
            try:
                (await Connection.open(*server.sockets[0].getsockname(), tls=tls)).drop()
            except ConnectionLost as loss:
                return str(loss).partition(": ")[2]
        return "trusted"

    return lambda certificate, tls: loop.run_until_complete(run(certificate, tls))


def test_another_certificate_of_the_same_name_and_issuer_is_refused(file, greet):
    tls = pinned_to(file)
    assert greet(OTHER, tls) == f"its certificate is not trusted: it is not the one in {file}"
    assert greet(OLD, tls) == "trusted"


def test_blocking_socket_is_held_to_the_certificate_too(file, loop):
    async def reach(certificate):
        certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0, ssl=context) as server:
            (await asyncio.to_thread(dial, *server.sockets[0].getsockname(), pinned_to(file))).close()

    loop.run_until_complete(reach(OLD))
    with pytest.raises(ClientError, match="it is not the one in"):
        loop.run_until_complete(reach(OTHER))


def test_after_a_renewal_the_old_certificate_is_trusted_until_the_hall_shows_the_new(file, greet):
    tls = pinned_to(file)
    file.write_text("half a file")
    assert greet(OLD, tls) == "trusted"
    NEW.cert_chain_pems[0].write_to_path(file)
    assert [greet(shown, tls) == "trusted" for shown in (OLD, NEW, OLD, NEW)] == [True, True, False, True]


def test_a_file_without_a_certificate_is_named(file):
    OLD.private_key_pem.write_to_path(file)
    with pytest.raises(ClientError, match="chain holds no certificate"):
        pinned_to(file)


def test_a_house_without_the_certificate_says_how_to_check_the_hall(tmp_path):
    run = gamehall("house", "--set=tls.certificate_file=missing", cwd=tmp_path)
    [line] = run.stderr.splitlines()
    assert (run.returncode, "certificate in missing" in line, "--tls" in line) == (1, True, True)
