"""Finds the files that a player's command names, and where each goes in a folder of the player's own."""

import ast
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import Final

from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.programs.reading.bot_toml import FILE_NAME
from gamehall_proto.arena.files import MAX_FILES
from gamehall_proto.arena.tidying import is_clutter

_INTERPRETER: Final = re.compile(
    r"(?:python|pypy|node|nodejs|deno|bun|java|ruby|perl|php|lua|luajit|julia|Rscript|dotnet|mono|wine|env|gamehall"
    r"|(?:ba|da|k|z)?sh)[0-9.]*"
)
_PYTHON: Final = re.compile(r"(?:python|pypy)[0-9.]*")
_SHELL: Final = re.compile(r"(?:ba|da|k|z)?sh")
_SHELL_LINE: Final = re.compile(rf"#!.*[/ ]{_SHELL.pattern}\b")
_BEFORE_COMMAND: Final = (";", "&&", "||", "|", "exec")
_LOG_OPTION: Final = re.compile(r"(?<![a-z])log|Log", re.ASCII)
_MAX_SCRIPT_BYTES: Final = 1 << 20
_ELSEWHERE: Final = "elsewhere"


class CommandFiles:
    """An interpreter is not among them, since each machine has its own. A Python script brings its own modules."""

    def __init__(self, player: LocalPlayer) -> None:
        self.files: dict[str, Path] = {}
        """By their paths in the player's own folder."""
        self.folders: list[str] = []
        """Those that it names, as it names them."""
        self.is_found = True
        """Whether there is such a command."""
        self._top = player.program.working_folder
        self._elsewhere: dict[Path, str] = {}
        first, *arguments = player.program.words
        self.words = (self._executable(first), *map(self._argument, arguments))
        """The command, to be run in that folder."""
        self.options = {
            name: text if _LOG_OPTION.search(name) else self._path(text) for name, text in player.options.items()
        }
        self.has_shell_script = bool(_SHELL.fullmatch(self.words[0])) and "-c" in arguments[:-1]
        """Then `files` are a guess, and the script still has their paths on this machine."""
        if self.has_shell_script:
            self._add_named_in(arguments[arguments.index("-c") + 1])
        if _PYTHON.fullmatch(self.words[0]) and "-m" in arguments[:-1]:
            module = arguments[arguments.index("-m") + 1]
            self._add_modules(_files_of_module(self._top, f"{module}.__main__"), self._top)
        for script in [path for path in self.files.values() if path.suffix == ".py"]:
            self._add_modules(_imported_by(script, script.parent), script.parent)

    def follow_wrappers(self) -> None:
        """Add what the shell scripts among `files` seem to name, such as the engine that one starts."""
        for path in list(self.files.values()):
            with suppress(OSError), path.open("rb") as stream:
                script = stream.read(_MAX_SCRIPT_BYTES).decode(errors="replace")
                if path.suffix == ".sh" or _SHELL_LINE.match(script):
                    for line in script.splitlines():
                        self._add_named_in(line, path.parent)

    def _executable(self, word: str) -> str:
        if _INTERPRETER.fullmatch(name := Path(word).name):
            return "python3" if name.startswith("python") else name
        found = str(self._top / word) if "/" in word else shutil.which(word)
        if not (found and os.path.isfile(found)):  # noqa: PTH113 - it takes any text
            self.is_found = False
            return word
        return f"./{self._add(Path(found))}"

    def _argument(self, word: str) -> str:
        flag, equals, value = word.partition("=")
        if equals and not os.path.lexists(self._top / word):
            return word if _LOG_OPTION.search(flag) else f"{flag}={self._path(value)}"
        return self._path(word)

    def _path(self, text: str) -> str:
        if text and os.path.isdir(self._top / text):  # noqa: PTH112 - it takes any text
            self.folders.append(text)
        return self._add(self._top / text) if os.path.isfile(self._top / text) else text  # noqa: PTH113

    def _add(self, source: Path, root: Path | None = None) -> str:
        """Files that lie together below `root` stay together."""
        source = Path(os.path.normpath(source))
        inside = source.relative_to(self._top).as_posix() if source.is_relative_to(self._top) else ""
        if not inside or is_clutter(inside) or inside.lower() == FILE_NAME or inside.startswith(f"{_ELSEWHERE}-"):
            root = root if root and source.is_relative_to(root) else source.parent
            folder = self._elsewhere.setdefault(root, f"{_ELSEWHERE}-{len(self._elsewhere) + 1}")
            inside = f"{folder}/{source.relative_to(root).as_posix()}"
        self.files[inside] = source
        return inside

    def _add_named_in(self, script: str, folder: Path | None = None) -> None:
        """A script's file in `folder` may name the files beside it, as by `$(dirname "$0")/engine`."""
        lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        with suppress(ValueError):
            for before, word in pairwise(chain([";"], lexer)):
                if folder and ">" not in before and before != "tee":
                    self._path(str(folder / word.rpartition("/")[2]))
                if before in _BEFORE_COMMAND and "/" not in word:
                    word = "" if _INTERPRETER.fullmatch(word) else shutil.which(word) or ""
                if ">" not in before and before != "tee":
                    self._argument(word)

    def _add_modules(self, modules: Iterator[Path], root: Path) -> None:
        waiting, seen = list(modules), set(self.files.values())
        while waiting and len(seen) <= MAX_FILES:
            if (module := waiting.pop()) not in seen:
                seen.add(module)
                self._add(module, root)
                waiting += _imported_by(module, root)


def _imported_by(script: Path, root: Path) -> Iterator[Path]:
    """The files below `root` that its import statements name."""
    nodes: list[ast.AST] = []
    with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError), script.open("rb") as stream:
        nodes = list(ast.walk(ast.parse(stream.read(_MAX_SCRIPT_BYTES))))
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_of_module(root, alias.name)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(script.relative_to(root).parts):
            start = script.parents[node.level - 1] if node.level else root
            for alias in node.names:
                yield from _files_of_module(start, f"{node.module or ''}.{alias.name}")


def _files_of_module(folder: Path, name: str) -> Iterator[Path]:
    """With those of the packages above it."""
    for part in filter(str.isidentifier, name.split(".")):
        yield from filter(os.path.isfile, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part
