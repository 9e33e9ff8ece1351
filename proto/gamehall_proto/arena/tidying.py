"""Makes the same files of a program, whichever system and tool it was sent from."""

import codecs
import re
from pathlib import PurePosixPath
from typing import Final

from gamehall_proto.arena.files import File, Files, folders_above

ENVIRONMENT_MARK: Final = "pyvenv.cfg"
ENVIRONMENT_PARTS: Final = (ENVIRONMENT_MARK, "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts")
"""What a Python virtual environment has at its top."""

_CLUTTER: Final = re.compile(
    r"(?:^|/)(?:__MACOSX|\.DS_Store|\._[^/]*|Icon\r|Thumbs\.db|desktop\.ini|[^/]*:Zone\.Identifier"
    r"|\.git|\.hg|\.svn|\.idea|\.vs|\.vscode"
    r"|__pycache__|\.(?:mypy|pytest|ruff)_cache|\.ipynb_checkpoints|node_modules/\.bin)(?:/|\Z)"
)
_SCRIPT: Final = re.compile(rb"(?:\xef\xbb\xbf)?(#![ \t]?/[ -~\t]{1,250})(\r*\n)")
_SHELL: Final = re.compile(rb"[/ ](?:ba|da|k|z)?sh\b")
_READ_BY_LINE: Final = re.compile(r"(?:^|/)(?:gnu)?makefile\Z|\.(?:mk|sh)\Z", re.IGNORECASE)
_LINUX_PROGRAM: Final = b"\x7fELF"
_NAMED_BOT: Final = {".py": "bot.py", ".js": "bot.js", ".c": "bot.c", ".cpp": "bot.cpp", ".cc": "bot.cpp"}


def is_clutter(path: str) -> bool:
    """Whether a system, an editor or version control put it there."""
    return bool(_CLUTTER.search(path))


def tidied(files: Files) -> Files:
    """Tidying them again changes nothing."""
    files = unwrapped(files)
    if len(files) == 1:
        files = {_lone_name(path): file for path, file in files.items()}
    return {path: _runnable(path, file) for path, file in files.items()}


def unwrapped(files: Files) -> Files:
    """Without the folders that only wrap the program, and with an entry only for those that are empty."""
    filled = {folder for path in files for folder in folders_above(path.removesuffix("/"))}
    files = {path: file for path, file in files.items() if path not in filled}
    while len(tops := {path[: path.find("/") + 1] for path in files}) == 1 and (top := tops.pop()):
        files = {path.removeprefix(top): file for path, file in files.items() if path != top}
    return files


def _lone_name(path: str) -> str:
    """A program of one file needs no particular name. A browser calls a second download `bot (1).py`."""
    return _NAMED_BOT.get(PurePosixPath(path).suffix.lower(), path)


def _runnable(path: str, file: File) -> File:
    """Windows has no executable bit, and ends a line with a character that Linux, `sh` and `make` take for text."""
    content = file.content
    if b"\0" in content:
        return File(content, file.is_executable or content.startswith(_LINUX_PROGRAM))
    script = _SCRIPT.match(content)
    if _READ_BY_LINE.search(path) or (script and script[2] != b"\n" and _SHELL.search(script[1])):
        content = re.sub(rb"(?<!\r)\r++\n", b"\n", content) if b"\r\r" in content else content.replace(b"\r\n", b"\n")
    elif script:
        content = script[1] + b"\n" + content[script.end() :]
    return File(content.removeprefix(codecs.BOM_UTF8), True) if script else file._replace(content=content)
