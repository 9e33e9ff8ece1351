"""A submission becomes the same files from any system, and a bad one is refused with its cause."""

import gzip
import io
import struct
import subprocess
import tarfile
import tracemalloc
from random import Random
from zipfile import ZIP_BZIP2, ZIP_LZMA, ZIP_STORED

import pytest

from gamehall_proto.arena import zips
from gamehall_proto.arena.archive import read_upload, repack, unpack
from gamehall_proto.arena.files import MAX_DEPTH, MAX_FILES, MAX_SENT_BYTES, SUBMISSION_SIZES, File
from gamehall_proto.errors import HallError
from tests.support.halls import require_program
from tests.support.zips import zip_of

PROGRAM = {"bot.py": "import play\r\n", "data/café.txt": "1\r\n2\r\n"}
SOUND = zip_of(PROGRAM)
LINK = 0o120777


def files_of(data, file_name=""):
    return read_upload(repack(data, file_name).data)


def inside(folder, files=PROGRAM):
    return {folder + name: content for name, content in files.items()}


def with_entry_field(data, offset, form, value):
    """With one field of the first entry in its directory changed."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def tar():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("bot.py"))
    return data.getvalue()


FROM_ELSEWHERE = {
    "Explorer": zip_of({"bot/": "", **inside("bot/"), "bot/desktop.ini": "x", "bot/data/Thumbs.db": "x"}),
    "PowerShell": zip_of({"bot\\data\\": "", **{name.replace("/", "\\"): it for name, it in inside("bot/").items()}}),
    "Finder": zip_of(
        {
            **{name.replace("é", "e\u0301"): it for name, it in inside("My bot/").items()},
            **dict.fromkeys(("My bot/.DS_Store", "My bot/Icon\r", "__MACOSX/My bot/._bot.py"), "x"),
        },
        flags_utf_8=False,
    ),
    "an old code page": zip_of({name.replace("é", "~"): it for name, it in PROGRAM.items()}).replace(
        b"caf~", b"caf\x82"
    ),
    "a repository": zip_of(inside("bot-main/", {**PROGRAM, ".git/HEAD": "x", "__pycache__/play.pyc": "x"})),
    "a virtual environment": zip_of(
        {**PROGRAM, "env/": "", "env/pyvenv.cfg": "", "env/bin/python": "/usr/bin/python3", "env/lib64": "lib"},
        modes={"env/bin/python": LINK, "env/lib64": LINK},
    ),
    "two folders around it": zip_of({"/": "", **inside("./week 1/bot/")}, method=ZIP_STORED),
    "another order": zip_of(list(PROGRAM.items())[::-1], modes=dict.fromkeys(PROGRAM, 0o100600)),
}


@pytest.mark.parametrize("source", FROM_ELSEWHERE)
def test_the_same_program_is_the_same_archive(source):
    assert repack(FROM_ELSEWHERE[source]) == repack(SOUND)


def test_the_digest_is_of_the_paths_the_contents_and_the_executable_bits():
    others = [
        zip_of({**PROGRAM, "bot.py": "import play\n"}),
        zip_of({name.title(): content for name, content in PROGRAM.items()}),
        zip_of(PROGRAM, modes={"bot.py": 0o100755}),
    ]
    assert len({repack(each).digest for each in (SOUND, *others)}) == 4
    assert repack(SOUND).digest == "7714581d5f7873243be76ec573c76453211c89cae27877a5c2c08204ed2f9134"


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("run", b"#!/bin/sh\r\necho\r\n", File(b"#!/bin/sh\necho\n", True)),
        ("run", b"\xef\xbb\xbf#!/usr/bin/env bash\r\necho\r\n", File(b"#!/usr/bin/env bash\necho\n", True)),
        ("run", b"#!/usr/bin/env ruby\r\nputs\r\n", File(b"#!/usr/bin/env ruby\nputs\r\n", True)),
        ("build.sh", b"cc\r\n", File(b"cc\n")),
        ("Makefile", b"bot:\r\n\tcc\r\n", File(b"bot:\n\tcc\n")),
        ("bot", b"\x7fELF\0\r\n", File(b"\x7fELF\0\r\n", True)),
        ("book.txt", b"e4\r\n", File(b"e4\r\n")),
        ("weights", b"#!/bin/sh\r\n\0\r\n", File(b"#!/bin/sh\r\n\0\r\n")),
        ("sound", b"#!AMR\r\n", File(b"#!AMR\r\n")),
    ],
)
def test_only_what_could_not_run_is_changed(name, given, kept):
    assert files_of(zip_of({name: given, "other": ""}))[name] == kept


@pytest.mark.parametrize(("given", "kept"), [("bot (1).py", "bot.py"), ("Main.CPP", "bot.cpp"), ("Bot.java",) * 2])
def test_one_file_is_a_submission(given, kept):
    assert files_of(b"PK = 1", given) == {kept: File(b"PK = 1")}


REFUSED = {
    "at most 2,000 files": lambda: [zip_of({f"{n}": "" for n in range(MAX_FILES + 1)}), b"PK\1\2" * 60_000],
    "at most 16 MB": lambda: [bytes(MAX_SENT_BYTES + 1)],
    "is a link": lambda: [zip_of({"bot.py": "other.py"}, modes={"bot.py": LINK})],
    "leads outside": lambda: [
        zip_of({name: "x"}) for name in ("../a", "a/../../b", "/a", "..\\a", "\\\\server\\a", "C:\\a", "c:a", "a/C:/b")
    ],
    "cannot be printed": lambda: [zip_of({name: "x"}) for name in ("a\x1b[2J", "a\0b", "a\nb")],
    "folders deep": lambda: [zip_of({"a/" * MAX_DEPTH + "b": "x"})],
    "too long": lambda: [zip_of({"é" * 101: "x"}), zip_of({("a" * 100 + "/") * 5 + "b": "x"})],
    "there twice": lambda: [zip_of([(one, "1"), (other, "2")]) for one, other in (("a", "a"), ("a/b", "a\\b"))],
    "letter case": lambda: [zip_of({"bot.py": "1", "Bot.py": "2"})],
    "a file and of a folder": lambda: [zip_of({"a": "1", "a/b/c": "2"}), zip_of({"a/": "", "a": "1"})],
    "without a password": lambda: [with_entry_field(SOUND, 8, "<H", 1)],
    "again with Deflate": lambda: [zip_of(PROGRAM, method=method) for method in (ZIP_BZIP2, ZIP_LZMA)],
    "damaged": lambda: [SOUND[:-30], with_entry_field(SOUND, 16, "<I", 0), with_entry_field(SOUND, 24, "<I", 3)],
    "empty": lambda: [b"", zip_of({}), zip_of({"bot/": "", "bot/.DS_Store": "x"})],
    "not a zip": lambda: [b"print(1)"],
    "a tar.gz archive": lambda: [gzip.compress(tar())],
    "a tar archive": lambda: [tar()],
    "a rar archive": lambda: [b"Rar!\x1a\x07\x01\0"],
    "a 7z archive": lambda: [b"7z\xbc\xaf\x27\x1c\0"],
    "only another archive, bot.zip": lambda: [zip_of({"week 1/bot.zip": SOUND})],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    for data in REFUSED[cause]():
        with pytest.raises(HallError, match=cause) as refusal:
            repack(data)
        assert str(refusal.value).isprintable()


def test_unpacking_stops_at_the_limit():
    sizes = SUBMISSION_SIZES._replace(unpacked_bytes=1 << 20)
    bombs = [zip_of({"a": bytes(12 << 20)}), zip_of(dict.fromkeys("abc", bytes(400_000)))]
    tracemalloc.start()
    try:
        for bomb in bombs:
            with pytest.raises(HallError, match="MB unpacked"):
                zips.read_zip(bomb, sizes)
        assert tracemalloc.get_traced_memory()[1] < 6 << 20
    finally:
        tracemalloc.stop()


def test_what_does_not_shrink_is_kept_whole():
    weights = Random(1).randbytes(300_000)
    assert files_of(zip_of({**PROGRAM, "weights.zip": weights}))["weights.zip"].content == weights


def test_other_files_than_those_submitted_are_not_unpacked(tmp_path):
    with pytest.raises(HallError, match="not those that were submitted"):
        unpack(repack(SOUND).data, tmp_path, "0" * 64)
    assert not any(tmp_path.iterdir())


def test_a_program_from_windows_builds_afresh_and_runs(tmp_path):
    require_program("make")
    files = {"Makefile": "out/bot: run\r\n\t./run > out/bot\r\n\t./run > obj/log\r\n", "obj/": ""}
    archive = repack(zip_of({**files, "run": "#!/bin/sh\r\necho new\r\n", "out/bot": b"\x7fELF\0 of last week"}))
    unpack(archive.data, tmp_path, archive.digest)
    subprocess.run(["make", "--silent"], cwd=tmp_path, check=True)
    assert (tmp_path / "out/bot").read_bytes() == b"new\n"
