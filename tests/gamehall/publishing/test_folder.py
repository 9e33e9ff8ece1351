"""A folder has one whole publication at a time, and keeps what its owner has put there."""

import errno
import os
from itertools import count
from pathlib import Path

import pytest

from gamehall.publishing.folder import LISTING, replacing_publication
from gamehall_clients import ClientError
from tests.support.publications import files_in

OLD = {"index.html": b"old", "stage.html": b"old", "games/1.html": b"old", "games/2.html": b"old"}
NEW = {"index.html": b"new", "games/2.html": b"new", "lists/all-1.html": b"new"}
OWNERS = {".git/HEAD": b"main", "CNAME": b"example.org", "games/.htaccess": b"deny", "games/more/notes.txt": b"mine"}


def write(folder, files):
    with replacing_publication(folder) as draft:
        for name, content in files.items():
            draft.write(name, content)


def add(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def held(folder):
    return {name: content for name, content in files_in(folder).items() if name != LISTING}


def test_publishing_again_leaves_no_stale_file_and_keeps_the_owners(tmp_path):
    add(tmp_path, {".git/HEAD": b"main"})
    write(tmp_path, OLD)
    add(tmp_path, OWNERS)
    for _ in range(2):
        write(tmp_path, NEW)
        assert held(tmp_path) == NEW | OWNERS


def test_anyone_can_read_the_files_whatever_the_umask(tmp_path):
    umask = os.umask(0o077)
    try:
        write(tmp_path / "2027/final", NEW)
    finally:
        os.umask(umask)
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in tmp_path.rglob("*")} == {
        (True, 0o755),
        (False, 0o644),
    }


@pytest.mark.parametrize("files", [{"thesis.tex": b"mine"}, {"index.html": b"mine", LISTING: b"index.html\n"}])
def test_a_folder_with_something_else_in_it_is_refused(tmp_path, files):
    add(tmp_path, files)
    with pytest.raises(ClientError, match="is no earlier publication"):
        write(tmp_path, NEW)
    with pytest.raises(ClientError, match="Not a directory"):
        write(tmp_path / next(iter(files)), NEW)
    assert files_in(tmp_path) == files


@pytest.mark.parametrize("name", ["lists/all-1.html", "lists"])
def test_an_owners_file_is_never_overwritten(tmp_path, name):
    write(tmp_path, OLD)
    add(tmp_path, {name: b"mine"})
    with pytest.raises(ClientError, match="is in the way"):
        write(tmp_path, NEW)
    assert held(tmp_path) == OLD | {name: b"mine"}


@pytest.mark.parametrize(
    ("mishap", "told"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left on device"), ClientError)],
)
def test_a_mishap_leaves_the_folder_as_it_was(tmp_path, mishap, told):
    write(tmp_path / "earlier", OLD)
    for name in "earlier", "new":
        with pytest.raises(told), replacing_publication(tmp_path / name) as draft:
            draft.write("index.html", "half")
            raise mishap
    assert held(tmp_path / "earlier") == OLD and not (tmp_path / "new").exists()


def test_two_commands_cannot_publish_to_one_folder_at_once(tmp_path):
    with replacing_publication(tmp_path) as draft:
        draft.write("index.html", "first")
        with pytest.raises(ClientError, match="another command is publishing"):
            write(tmp_path, NEW)
    assert held(tmp_path) == {"index.html": b"first"}


@pytest.mark.parametrize("renames", range(7))
def test_the_next_run_finishes_a_change_that_was_cut_short(tmp_path, monkeypatch, renames):
    write(tmp_path, OLD)
    add(tmp_path, OWNERS)
    done = count()

    def move(source: Path, target: Path):
        if next(done) >= renames:
            raise SystemExit
        os.replace(source, target)  # noqa: PTH105

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(Path, "rename", move)
        patched.setattr(Path, "replace", move)
        write(tmp_path, NEW)
    with pytest.raises(KeyboardInterrupt), replacing_publication(tmp_path):
        raise KeyboardInterrupt
    assert held(tmp_path) == NEW | OWNERS


def test_a_changed_list_cannot_claim_what_no_publication_has(tmp_path):
    write(folder := tmp_path / "www", OLD)
    add(tmp_path, theirs := {"beside.txt": b"mine", "www/thesis.tex": b"mine", "www/papers/1.tex": b"mine"})
    with (folder / LISTING).open("a") as listing:
        listing.write(f"thesis.tex\npapers/1.tex\n../beside.txt\ngames/../../beside.txt\n{tmp_path}/beside.txt\n")
    write(folder, NEW)
    assert files_in(tmp_path).items() >= theirs.items()


def test_an_owners_folders_stay_and_are_no_more_open_than_they_were(tmp_path):
    write(tmp_path, OLD)
    add(tmp_path, {"games/private/marks.csv": b"mine"})
    (tmp_path / "games/private").chmod(0o700)
    (tmp_path / "games/empty").mkdir()
    write(tmp_path, NEW)
    assert (tmp_path / "games/private").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "games/empty").is_dir()


def test_no_link_leads_it_out_of_the_folder(tmp_path):
    write(folder := tmp_path / "www", OLD)
    write(other := tmp_path / "other/new", NEW)
    (tmp_path / "other/old").mkdir()
    (folder / "games/more").symlink_to(other)
    (folder / "index.html").unlink()
    (folder / "index.html").symlink_to(other / "index.html")
    (draft := folder / ".gamehall-draft").symlink_to(other.parent)
    with pytest.raises(ClientError, match="is in the way"):
        write(folder, OLD)
    draft.unlink()
    write(folder, OLD)
    assert held(other) == NEW and (folder / "games/more").readlink() == other
