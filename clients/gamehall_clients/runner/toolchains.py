"""Finds the compiler or interpreter that a program needs, and that this machine lacks.

What a program does in a game is no evidence of that, or it could pretend in order to escape its games.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from os.path import lexists
from pathlib import Path, PurePath
from typing import Final

FOLDER: Final = Path("/program")
"""Where every program sees its files, on any runner."""
_NAME: Final = re.compile(r"[\w+][\w+.-]{0,60}|(?:/[\w+][\w+.-]{0,60}){1,10}", re.ASCII)
_NOT_FOUND: Final = re.compile(
    r"^(?:\S*sh: (?:line )?\d+|make(?:\[\d+\])?): (\S+): (?:(?:[Cc]ommand )?not found|No such file or directory)$",
    re.MULTILINE,
)
_OWN_FOLDERS: Final = (FOLDER, Path("/tmp"), Path("/dev"))
_SHELL_WORDS: Final = re.compile(
    "alias|case|command|eval|exit|export|for|if|read|set|source|trap|ulimit|umask|unset|until|wait|while"
)
_MAX_LINE_BYTES: Final = 256

HasCommand = Callable[[str], bool]


def missing_to_run(words: Sequence[str], files: Path, has_command: HasCommand) -> str:
    """The first command that `words` would fail to find, if any. `files` is the program's folder."""
    return _first_missing(_needed(words, files), files, has_command)


def missing_in_build(log: str, files: Path, has_command: HasCommand) -> str:
    """The same for a build that has failed, by what its shell or `make` printed."""
    return _first_missing(iter(_NOT_FOUND.findall(log)), files, has_command)


def _first_missing(commands: Iterator[str], files: Path, has_command: HasCommand) -> str:
    for command in filter(_NAME.fullmatch, commands):
        is_path = "/" in command
        is_own = any(map(PurePath(command).is_relative_to, _OWN_FOLDERS)) if is_path else lexists(files / command)
        if not (is_own or has_command(command)):
            return command
    return ""


def _needed(words: Sequence[str], files: Path) -> Iterator[str]:
    is_script = len(words) > 2 and tuple(words[:2]) == ("sh", "-c")
    for command in _commands_in(words[2]) if is_script else words[:1]:
        yield command
        yield from _interpreter_of(command, files)


def _commands_in(script: str) -> Iterator[str]:
    """Those that it surely needs: up to the first `;` or word of the shell's own, and none if it has a fallback."""
    if "||" in script:
        return
    lexer = shlex.shlex(script.partition("\n")[0], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    is_first = True
    with suppress(ValueError):
        for word in lexer:
            if word == ";" or (is_first and _SHELL_WORDS.fullmatch(word)):
                return
            if is_first and word != "exec" and "=" not in word:
                is_first = False
                if word != "cd":
                    yield word
            is_first |= word in ("&&", "|")


def _interpreter_of(command: str, files: Path) -> Iterator[str]:
    """A build may have left a link to anywhere, and that is not followed."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (files / command).resolve()
        if "/" in command and path.is_relative_to(files.resolve()) and path.is_file():
            with path.open("rb") as file:
                line = file.readline(_MAX_LINE_BYTES).decode("latin-1")
            if line.startswith("#!") and (words := line[2:].split()):
                yield from words[: 2 if words[0].endswith("/env") else 1]
