import pytest

from gamehall.starters.folder import write_folder
from gamehall_clients.sdk.dial import ClientError


def test_a_write_that_fails_leaves_no_file_and_no_folder_of_its_own(tmp_path):
    with pytest.raises(ClientError, match="File name too long"):
        write_folder(tmp_path / "new" / "game", {"src/rules.py": b"", "x" * 300: b""})
    assert list(tmp_path.iterdir()) == []
