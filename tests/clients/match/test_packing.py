"""What is sent of a player, and when its files count as another program."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from gamehall_clients import ClientError
from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.match.packing import pack_player, snapshot_of
from gamehall_clients.programs.folder import program_in
from gamehall_clients.programs.program import Program
from gamehall_proto.arena.archive import unpack
from gamehall_proto.arena.files import MATCH_SIZES

TOKEN = "0123456789abcdef" * 2
ELF = "\x7fELF\0"


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / "home").mkdir()
    return folder


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
        (folder / path).chmod(0o755 if text.startswith(("#!", ELF)) else 0o644)


def command(home, *words, **options):
    return LocalPlayer(Program("new", "uci", words, home), options)


def folder(home):
    return LocalPlayer(program_in(home, "chess", "new"), is_folder=True)


def received(player, tmp_path):
    """As a runner has it: the program, and the paths of its files."""
    archive = pack_player(player, TOKEN).archive
    unpack(archive.data, there := tmp_path / "runner", archive.digest, MATCH_SIZES)
    return program_in(there, "chess"), {str(path.relative_to(there)) for path in there.rglob("*") if path.is_file()}


def output_of(program):
    words = [sys.executable if word == "python3" else word for word in program.words]
    return subprocess.run(words, cwd=program.folder, capture_output=True, text=True, check=True).stdout


def test_command_is_sent_with_the_files_that_it_names_and_no_others(home, tmp_path):
    write(home, {"my engine": '#!/bin/sh\ncat "$2" "${3#*=}"', "nets/a.bin": "A", "diary.txt": "", "Makefile": ""})
    write(tmp_path, {"b.bin": "B"})
    program, paths = received(
        command(home, "./my engine", "--net", "nets/a.bin", "--book=../b.bin", 'é"\xa0'), tmp_path
    )
    assert paths == {"bot.toml", "my engine", "nets/a.bin", "elsewhere-1/b.bin"}
    assert (program.protocol, program.build, program.words[-1], output_of(program)) == ("uci", (), 'é"\xa0', "AB")


def test_engine_on_the_path_is_sent_itself_with_the_file_that_an_option_names(home, tmp_path, monkeypatch):
    write(tmp_path, {"bin/fish": "#!/bin/sh\necho here", "big.nnue": "", "home/debug.txt": ""})
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    player = command(home, "fish", EvalFile=str(tmp_path / "big.nnue"), Hash="8", LogFile="debug.txt")
    program, paths = received(player, tmp_path)
    assert output_of(program) == "here\n" and len(paths) == 3
    assert pack_player(player).options == {"EvalFile": "elsewhere-2/big.nnue", "Hash": "8", "LogFile": "debug.txt"}


@pytest.mark.parametrize("words", [("bot.py",), ("-m", "bot"), ("../home/bot.py",)])
def test_python_script_brings_its_own_modules_but_not_its_interpreter(home, tmp_path, words):
    write(home, {"bot.py": "import os, search.deep", "search/__init__.py": "", "search/deep.py": "from . import last"})
    write(home, {"search/last.py": "print('found')", "plot.py": ""})
    program, paths = received(command(home, sys.executable, *words), tmp_path)
    assert output_of(program) == "found\n" and "plot.py" not in paths


@pytest.mark.parametrize(
    ("name", "text"), [(".env", "A=1"), ("key.pem", "-----BEGIN PRIVATE KEY-----"), ("notes", f"is {TOKEN}")]
)
@pytest.mark.parametrize("is_linked", [False, True])
def test_command_that_names_a_private_file_is_refused(home, name, text, is_linked):
    write(home, {"engine": ELF, name: text})
    (home / "link").symlink_to(name)
    with pytest.raises(ClientError, match=r"cannot send new: it names .*, which is never sent"):
        pack_player(command(home, "./engine", "link" if is_linked else name), TOKEN)


@pytest.mark.parametrize(
    ("words", "options", "problem"),
    [
        (["./missing"], {}, "there is no command ./missing"),
        (["sh", "-c", "./engine | tee out"], {}, "which files a shell's command needs"),
        (["./engine.exe"], {}, "not made for Linux"),
        (["./engine"], {"threads": "4"}, "new asks for 4 threads, but on a hall's runner a program has one core"),
        (["./engine", "x" * 9000], {}, "does not fit"),
    ],
)
def test_what_cannot_be_sent_is_named(home, words, options, problem):
    write(home, {"engine": ELF, "engine.exe": "MZ\0"})
    with pytest.raises(ClientError, match=problem):
        pack_player(command(home, *words, **options))


def test_user_is_told_that_a_folder_in_a_command_is_not_sent(home):
    write(home, {"engine": ELF, "tables/KQvK.rtbw": ""})
    assert "not sent: tables." in pack_player(command(home, "./engine", SyzygyPath="tables")).note


def test_engine_that_is_too_large_is_refused_with_the_limit(home):
    write(home, {"engine": ELF})
    os.truncate(home / "engine", MATCH_SIZES.unpacked_bytes + 1)
    with pytest.raises(ClientError, match="a match's program has at most 512 MB unpacked"):
        pack_player(command(home, "./engine"))


def test_folder_is_sent_as_it_plays_here_without_what_is_private_or_hidden(home, tmp_path):
    write(home, {"bot.c": "", ".env": "", "games.pgn": "", "bot.toml": 'protocol = "xboard"'})
    given = folder(home).program
    given = replace(given, protocol="uci", hidden=frozenset([home / "games.pgn"]))
    program, paths = received(player := LocalPlayer(given, is_folder=True), tmp_path)
    assert paths == {"bot.c", "bot.toml"} and ".env (private)" in pack_player(player).note
    assert (program.words, program.build, program.protocol) == (given.words, given.build, "uci")


@pytest.mark.parametrize(
    ("changed", "is_same"),
    [("engine", False), ("net.bin", False), ("eval.nnue", False), ("other", True), ("run.log", True)],
)
def test_command_is_another_program_once_a_file_that_it_names_has_changed(home, changed, is_same):
    write(home, files := {"engine": ELF, "net.bin": "", "eval.nnue": "", "run.log": ""})
    player = command(home, "./engine", "net.bin", "run.log", EvalFile="eval.nnue")
    before = local_digest(player)
    write(home, files | {changed: "new"})
    assert (local_digest(player) == before) == is_same


def test_command_of_a_shell_changes_with_its_engine_but_not_with_its_output(home):
    write(home, {"engine": ELF})
    before = local_digest(player := command(home, "sh", "-c", "X=1 ./engine -x 2>errors|tee moves"))
    write(home, {"errors": "", "moves": ""})
    assert local_digest(player) == before
    write(home, {"engine": "new"})
    assert local_digest(player) != before


@pytest.mark.parametrize("line", ["exec bin/engine", '"$(dirname "$0")/engine" 2> errors'])
def test_wrapper_script_changes_with_the_engine_that_it_starts(home, line):
    write(home, {"bin/engine": ELF, "bin/run": f"#!/usr/bin/env bash\n# It's a wrapper.\n{line}\n"})
    before = local_digest(player := command(home, "bin/run"))
    write(home, {"errors": "", "bin/errors": ""})
    assert local_digest(player) == before
    write(home, {"bin/engine": "new"})
    assert local_digest(player) != before


def test_folder_is_the_same_program_after_it_was_built_and_has_played(home):
    write(home, {"bot.c": "", "lib/eval.h": ""})
    before = local_digest(folder(home), [home / "result"])
    write(home, {"bot": ELF, "lib/eval.o": "", "__pycache__/a.pyc": "", "bot.log": "", "result": "", "build/x": ""})
    write(home, {"matches/one/record.sqlite": ""})
    assert local_digest(folder(home), [home / "result"]) == before
    write(home, {"lib/eval.h": "new"})
    assert local_digest(folder(home), [home / "result"]) != before


def test_a_list_of_dependencies_is_no_source_but_a_file_of_d_is(home):
    write(home, {"bot.c": ""})
    before = local_digest(folder(home))
    write(home, {"bot.d": "bot.o: bot.c"})
    assert local_digest(folder(home)) == before
    write(home, {"search.d": "module search;"})
    assert local_digest(folder(home)) != before


def local_digest(player, hidden=()):
    return snapshot_of(replace(player, program=replace(player.program, hidden=frozenset(hidden)))).digest


def test_file_in_a_folder_of_keys_is_never_sent(home):
    (home / ".aws").mkdir(exist_ok=True)
    (home / ".aws/config").write_text("[default]")
    with pytest.raises(ClientError, match="never sent"):
        pack_player(command(home, "python3", "--settings=.aws/config"))
