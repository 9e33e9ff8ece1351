"""A student's folder, and a roster's cells about it, holding anything at all."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from gamehall_clients import ClientError
from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.match.packing import pack_player, snapshot_of
from gamehall_clients.programs.folder import program_in
from gamehall_clients.programs.from_roster import programs_in
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox.copying import copy_folder
from gamehall_proto.names import is_plain
from gamehall_proto.roster.people import Person
from tests.support.folders import fill
from tests.system.fuzz.inputs import among, as_json, mostly, spoilt, texts, values

_commands = spoilt(among("./bot 'a b'", 'make && ./bot "$HALL_PORT"', "./bot {name} {port}", "uci", ""), texts)
_lines = st.builds(
    lambda key, value: key + b" = " + as_json(value),
    among(b"run", b"build", b"protocol", b"run.x"),
    mostly(_commands | st.lists(_commands, max_size=2), values),
)
_tomls = spoilt(st.lists(_lines, max_size=2).map(b"\r\n".join))
_sources = spoilt(among(b"package a.b;", b'#include "x.c"\nint main(', b"bot: x.c", b"name,token", b"\x1f\x8b\x08"))
_names = among("bot.toml", "bot.py", "bot.c", "x.c", "BOT.CPP", "Bot.java", "Makefile", "bot", "in/bot.js", "a.csv")
_odd_names = spoilt(_names, texts).map(lambda name: name.replace("/", "_"))
_contents = mostly(_sources | _tomls, among(None, Path(".."), Path("bot.toml")))
_files = st.dictionaries(mostly(_names, _odd_names), _contents, max_size=4)


def _check(program):
    assert bool(program.words) != bool(program.problem)
    assert is_plain(program.problem)
    assert not any(b"\0" in os.fsencode(word) for word in (*program.command(1), *program.build))


@given(_tomls)
def test_bot_toml(content):
    with TemporaryDirectory() as top:
        try:
            _check(program_in(fill(Path(top), {"bot.toml": content, "bot.c": ""}), "chess"))
        except ClientError as error:
            assert is_plain(str(error))


@given(_files)
def test_no_folder_stops_the_other_entrants(files):
    with TemporaryDirectory() as top:
        roster = fill(Path(top), {"ann": None, "bob/bot.py": ""}) / "roster.csv"
        for name, content in files.items():
            with suppress(OSError, ValueError):  # No file can have that name.
                fill(roster.parent / "ann", {name: content})
        ann, bob = programs_in(roster, [Person("ann"), Person("bob")], "chess")
        _check(ann)
        assert not bob.problem
        copy_folder(ann, roster.parent / "copy")


@given(st.fixed_dictionaries({"command": _commands, "folder": spoilt(among("", "a", "a\\b", "~a", "a/loop"), texts)}))
def test_a_rosters_cells(cells):
    with TemporaryDirectory() as top, suppress(ClientError):
        roster = fill(Path(top), {"a/b/bot.py": "", "a/loop": Path("loop")}) / "roster.csv"
        _check(programs_in(roster, [Person("ann", columns=cells)], "chess")[0])


_words = spoilt(among("./bot", "python3", "sh", "-c", "-m", "bot.py", "--net=in/bot.js", "a.b", "./bot 'x' >y"), texts)
_scripts = spoilt(among(b"import x, a.b", b"from .. import bot", b"from . import *", b"from x import (y as z)"))


@given(st.lists(_words, min_size=1, max_size=3), _words, _files, _scripts)
def test_any_player_of_a_match_has_a_digest_and_is_packed_or_refused(words, option, files, script):
    with TemporaryDirectory() as top:
        with suppress(OSError, ValueError):
            fill(Path(top), files | {"bot.py": script})
        for is_folder in (False, True):
            player = LocalPlayer(Program("new", "uci", tuple(words), Path(top)), {"Net": option}, is_folder=is_folder)
            assert len(snapshot_of(player).digest) == 64
            with suppress(ClientError):
                assert pack_player(player).archive.data
