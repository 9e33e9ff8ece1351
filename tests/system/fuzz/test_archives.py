"""Any upload is refused in one line, or becomes files that stay in their folder and pack to themselves."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_proto.arena.archive import read_upload, repack, unpack
from gamehall_proto.errors import HallError
from gamehall_proto.names import is_plain
from tests.support.folders import files_in
from tests.support.zips import zip_of
from tests.system.fuzz.inputs import among, mostly, noise, spoilt

_names = mostly(
    among("a", "A", "b.py", "c.zip", "Makefile", "lib", "pyvenv.cfg", "e\u0301", "é", ".git", "node_modules", ".bin"),
    among("..", ".", "", "C:", " ") | st.text(max_size=3),
)
_paths = st.builds(str.join, mostly(st.just("/"), st.just("\\")), st.lists(_names, min_size=1, max_size=3))
_contents = st.lists(among(b"#!/bin/sh", b"#!/a", b"\r", b"\n", b"\xef\xbb\xbf", b"\x7fELF") | noise, max_size=5)
_zips = st.builds(
    zip_of,
    st.lists(st.tuples(_paths, _contents.map(b"".join)), max_size=4),
    modes=st.dictionaries(_names, among(0o100755, 0o120777, 0o040755, 0o010644), max_size=1),
    method=among(ZIP_STORED, ZIP_DEFLATED),
    flags_utf_8=st.booleans(),
)


@st.composite
def overwritten(draw):
    """Its length stays, so that a reader gets as far as the field that was changed."""
    data = bytearray(draw(_zips))
    for place, byte in draw(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), max_size=3)):
        data[place % len(data)] = byte
    return bytes(data)


@given(_zips | overwritten() | spoilt(_zips), mostly(st.just(""), _paths))
@example(zip_of({"a": "\ufeff\ufeff#!/a\r\n", "b.sh": "\r\r\n"}), "")
def test_any_upload_is_refused_or_packs_to_itself(data, file_name):
    try:
        archive = repack(data, file_name)
    except HallError as refusal:
        assert is_plain(str(refusal))
        return
    assert repack(archive.data) == archive
    with TemporaryDirectory() as scratch:
        unpack(archive.data, Path(scratch, "a/b/c"), archive.digest)
        assert files_in(Path(scratch)) == {f"a/b/c/{path}" for path in read_upload(archive.data) if path[-1] != "/"}
