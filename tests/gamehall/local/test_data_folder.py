import stat

import pytest

from gamehall.local.reservations import lock_data_dir
from tests.support.halls import play_corral


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def mode_after_locking(folder):
    with lock_data_dir(folder):
        return mode(folder)


def test_a_new_folder_is_private(tmp_path):
    assert mode_after_locking(tmp_path / "new/data") == 0o700


def test_a_folder_that_anyone_could_read_becomes_private(tmp_path):
    (tmp_path / "record.sqlite").touch()
    tmp_path.chmod(0o755)
    assert mode_after_locking(tmp_path) == 0o700


@pytest.mark.parametrize(("shared", "others"), [(0o755, ["notes.txt"]), (0o1777, [])])
def test_in_a_folder_with_other_uses_only_the_halls_files_become_private(tmp_path, shared, others):
    for name in ("record.sqlite", *others):
        (tmp_path / name).touch()
        (tmp_path / name).chmod(0o644)
    tmp_path.chmod(shared)

    assert mode_after_locking(tmp_path) == shared

    assert mode(tmp_path / "record.sqlite") == 0o600
    assert all(mode(tmp_path / name) == 0o644 for name in others)


def test_all_that_a_hall_writes_is_private_and_known_to_be_its_own(halls, tmp_path):
    (notes := tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    hall = halls.serve({"data_dir": tmp_path}, umask=0o022)
    play_corral(hall.port())
    notes.unlink()

    assert {path.name for path in tmp_path.iterdir() if mode(path) & 0o077} == set()
    assert hall.stop() == 0
    assert mode_after_locking(tmp_path) == 0o700
