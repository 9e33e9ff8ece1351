"""What is packed of a folder, and what is said before anything is sent."""

import os
import re
from pathlib import Path

import pytest

from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.submitting.packing import pack_program
from gamehall_proto.arena.archive import pack_upload, read_upload, repack
from gamehall_proto.arena.files import MAX_FILES
from gamehall_proto.errors import HallError
from tests.support.folders import fill
from tests.support.zips import zip_of

TOKEN = "0123456789abcdef" * 2
PROGRAM = {"bot.py": "import play", "lib/token.py": "WORD = 1"}
NOT_ITS_OWN = {
    ".git": {".git/HEAD": "main"},
    ".venv (a virtual environment)": {".venv/pyvenv.cfg": "", ".venv/bin/python": Path("/usr/bin/python3")},
    "lib/__pycache__": {"lib/__pycache__/token.pyc": "x"},
    "gamehall-data (a hall's data)": {"gamehall-data/record.sqlite": "x", "gamehall-data/secret": "x"},
    "secret (a hall's data)": {"record.sqlite": "x", "secret": "x"},
    "class.csv (private)": {"class.csv": "name,token\nbob,123\n"},
    ".env (private)": {".env": "KEY=1"},
    "runner-token (private)": {"runner-token": "123"},
    "submit.sh (it holds your token)": {"submit.sh": f"gamehall submit . --token {TOKEN}"},
    "notes (a link": {"notes": Path("../notes.txt")},
    "up (a link": {"up": Path(".."), "here": Path(), "loop": Path("loop")},
    "key (a link": {"key": Path(".env"), ".env": "KEY=1"},
}


def paths_of(path):
    return set(read_upload(pack_program(path, "tictactoe").archive.data))


@pytest.mark.parametrize("said", NOT_ITS_OWN)
def test_what_is_not_the_programs_is_left_out_and_named(tmp_path, said):
    fill(tmp_path, {"notes.txt": "outside"})
    packed = pack_program(fill(tmp_path / "bot", PROGRAM | NOT_ITS_OWN[said]), "tictactoe", TOKEN)
    assert packed.archive == repack(zip_of(PROGRAM))
    assert said in packed.left_out


@pytest.mark.parametrize("said", [said for said in NOT_ITS_OWN if re.search("hall|private|token", said)])
def test_the_hall_leaves_out_the_same_secrets(said):
    packed = pack_upload(
        zip_of({f"bot/{path}": text for path, text in (PROGRAM | NOT_ITS_OWN[said]).items()}), "", TOKEN
    )
    assert packed.archive == repack(zip_of(PROGRAM))
    assert said in packed.left_out


def test_the_hall_says_why_if_that_leaves_nothing():
    with pytest.raises(HallError, match=r"is empty.*Left out: bot.py \(it holds your token"):
        pack_upload(TOKEN.encode(), "bot.py", TOKEN)


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(fill(tmp_path, PROGRAM) / "pipe")
    assert paths_of(tmp_path) == set(PROGRAM)


def test_a_link_within_the_folder_becomes_a_copy(tmp_path):
    fill(tmp_path, PROGRAM | {"play.py": Path("lib/token.py"), "more": Path("lib")})
    assert paths_of(tmp_path) == {*PROGRAM, "play.py", "more/token.py"}


@pytest.mark.parametrize(("kind", "is_kept"), [("dependencies", True), ("devDependencies", False)])
def test_modules_are_kept_if_the_program_may_need_them(tmp_path, kind, is_kept):
    fill(tmp_path, {"bot.js": "", "package.json": f'{{"{kind}": {{"a": "1"}}}}', "node_modules/a/index.js": ""})
    assert ("node_modules/a/index.js" in paths_of(tmp_path)) == is_kept


def test_a_zip_or_one_file_is_packed_by_the_same_rules(tmp_path):
    fill(tmp_path, {"bot.ZIP": zip_of(PROGRAM | {"tokens.csv": "name,token"}), "mine.py": "pass"})
    assert paths_of(tmp_path / "bot.ZIP") == set(PROGRAM)
    assert paths_of(tmp_path / "mine.py") == {"bot.py"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"main.py": "", "play.py": ""}, "has no bot.toml with run.*main.py, play.py"),
        ({"bot.py": "", "bot.toml": "run = python"}, "has a mistake in bot.toml"),
        ({".git/HEAD": ""}, "is empty"),
        ({**PROGRAM, **{f"games/{n}": "" for n in range(MAX_FILES)}}, "at most 2,000 files.*largest part is games"),
    ],
)
def test_a_folder_that_could_not_play_is_refused(tmp_path, files, cause):
    with pytest.raises(ClientError, match=cause):
        pack_program(fill(tmp_path, files), "tictactoe")


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(ClientError, match="nothing: No such file"):
        pack_program(tmp_path / "nothing", "tictactoe")
