from concurrent.futures import ThreadPoolExecutor

import pytest

from gamehall_bus.errors import StartupError
from gamehall_bus.keys import ensure_secret, read_secret


def test_racing_makers_agree_on_one_private_secret(tmp_path):
    path = tmp_path / "new" / "secret"
    assert read_secret(path) is None
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(ensure_secret, [path] * 8)) == {read_secret(path)}
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("saved", [b"%s", b"%s\r\n\r\n", b"\xef\xbb\xbf %s\n"])
def test_an_editor_does_not_change_the_secret(tmp_path, saved):
    (tmp_path / "secret").write_bytes(saved % b"correct horse battery")
    assert ensure_secret(tmp_path / "secret") == b"correct horse battery"


def test_a_short_secret_is_refused(tmp_path):
    (tmp_path / "secret").write_text("1234")
    with pytest.raises(StartupError, match="must have 16 to 4096 characters"):
        ensure_secret(tmp_path / "secret")
