import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from gamehall_bus.errors import StartupError
from gamehall_gateway.net.certificate import Certificate
from tests.support.halls import gamehall


@pytest.fixture
def folder(tmp_path):
    ours, other = (trustme.CA().issue_cert("hall.example") for _ in "ab")
    ours.cert_chain_pems[0].write_to_path(tmp_path / "chain")
    ours.private_key_pem.write_to_path(tmp_path / "key")
    other.private_key_pem.write_to_path(tmp_path / "other-key")
    other.private_key_and_cert_chain_pem.write_to_path(tmp_path / "both")
    locked = serialization.load_pem_private_key(ours.private_key_pem.bytes(), None).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"word")
    )
    (tmp_path / "locked").write_bytes(locked)
    (tmp_path / "empty").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("chain", "key", "cause"),
    [
        ("missing", "key", "cannot read the TLS certificate in .*missing: No such file"),
        ("chain", ".", "cannot read the TLS key in .*: Is a directory"),
        ("empty", "key", "empty holds no certificate"),
        ("key", "chain", "key holds no certificate"),
        ("chain", "chain", "chain holds no private key"),
        ("chain", "other-key", "does not belong"),
        ("chain", "locked", "has a passphrase"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(folder, chain, key, cause):
    with pytest.raises(StartupError, match=cause):
        Certificate(folder / chain, folder / key)


def test_a_renewal_is_taken_up_but_a_broken_one_is_not(folder, caplog):
    file = folder / "both"
    certificate = Certificate(file, file)
    first = certificate.context()
    file.write_text("half a file")
    assert certificate.context() is first
    assert "keeping the old certificate" in caplog.text
    file.write_bytes((folder / "chain").read_bytes() + (folder / "key").read_bytes())
    assert certificate.context() is not first


@pytest.mark.parametrize("setting", ["tls.certificate_file", "access.metrics_token_file"])
def test_serve_stops_at_a_bad_file_with_one_line(folder, setting):
    run = gamehall("serve", f"--set={setting}=empty", cwd=folder)
    [line] = run.stderr.splitlines()
    assert (run.returncode, "empty" in line) == (1, True)
