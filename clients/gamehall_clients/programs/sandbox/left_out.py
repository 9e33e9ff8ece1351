"""Decides what in a program's folder the sandbox does not show."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Final

from gamehall_clients.programs.entry_folders import real
from gamehall_clients.programs.launchers.launcher import BuildFailed
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.reading.listing import ARCHIVES
from gamehall_proto.escapes import escaped
from gamehall_proto.hall_files import SHEETS, WORKBOOKS, is_private_file

_HISTORIES: Final = (".git", ".hg", ".svn")
_KEY_OR_GRADES: Final = re.compile(
    rb"(?m:^)-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----|\A(?:\xef\xbb\xbf)?rank[,;]name[,;]"
)
_HIDDEN_NAME: Final = re.compile(r"(?<![\w.-])\.(?!\.?/)")
_SQLITE: Final = b"SQLite format 3\0"


class LeftOut:
    """Paths start from the program's folder."""

    def __init__(self, program: Program, target: Path) -> None:
        folder, roster = real(program.folder), program.roster
        self._hidden = {
            path.relative_to(program.folder) for path in program.hidden if path.is_relative_to(program.folder)
        }
        self._roster = PurePath(roster.relative_to(folder)) if roster and roster.is_relative_to(folder) else None
        self._command = " ".join((*program.words, *program.build))
        # A hard link is the same file by another name, and so is another letter case on some disks.
        self._identities = set()
        # The folder above the target holds the other programs' copies.
        for path in (*program.hidden, target, target.parent, *([roster] if roster else [])):
            with suppress(OSError):
                self._identities.add(_identity(path.stat()))

    def by_name(self, path: PurePath, status: os.stat_result) -> bool:
        return path in self._hidden or _identity(status) in self._identities or self._is_organisers(path)

    def by_content(self, path: PurePath, status: os.stat_result, start: bytes) -> bool:
        """Raises `BuildFailed` for a file that the program may need, but that may be somebody else's."""
        if is_private_file(path.name, start) or (self._roster and _KEY_OR_GRADES.search(start)):
            return True
        if status.st_nlink == 1:
            return False
        # The other name of a hard link cannot be found. It may be a hall's database, its admin token or its secret.
        is_owners_only = not status.st_mode & (stat.S_IRGRP | stat.S_IROTH)
        if start.startswith(_SQLITE) or (is_owners_only and len(start.split()) == 1):
            return True
        if is_owners_only and start:
            raise BuildFailed(f"has a hard link to a private file, {escaped(str(path)[:200])}; put a copy in its place")
        return False

    def _is_organisers(self, path: PurePath) -> bool:
        if self._roster is None:
            return False
        name, is_beside = path.name, path.parent == self._roster.parent
        is_hidden = name in _HISTORIES or (name.startswith(".") and (is_beside or len(path.parts) == 1))
        # An archive is likely to hold the submissions, and a workbook the grades.
        is_about_class = is_beside and (name.lower().endswith((*ARCHIVES, *WORKBOOKS)) or _is_copy(name, self._roster))
        return (is_hidden or is_about_class) and not self._is_in_command(name)

    def _is_in_command(self, name: str) -> bool:
        return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", self._command))


def asks_for_more(program: Program) -> bool:
    """Whether its command may name a file of the organiser's, which its copy then has and another's has not."""
    if program.roster is None:
        return False
    command = " ".join((*program.words, *program.build)).lower()
    signs = (program.roster.stem.lower(), *ARCHIVES, *WORKBOOKS)
    return any(sign in command for sign in signs) or bool(_HIDDEN_NAME.search(command))


def _is_copy(name: str, roster: PurePath) -> bool:
    """Such as `roster (1).csv`, `roster.csv.bak` or `#roster.csv#`."""
    endings = "|".join(map(re.escape, {*SHEETS, roster.suffix or "~"}))
    return bool(
        re.search(rf"(?<![^\W_]){re.escape(roster.stem)}(?![^\W\d_]).*(?:{endings})(?!\w)", name, re.IGNORECASE)
    )


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
