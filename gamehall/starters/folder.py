"""Writes a starter's files into a folder."""

import os
import shlex
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.escapes import escaped


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All the files or none, each at its path in the folder. Raises `ClientError`."""
    try:
        _check_unused(folder)
        with ExitStack() as undo:
            for name, content in files.items():
                _make_folder((folder / name).parent, undo)
                with (folder / name).open("xb") as file:
                    undo.callback((folder / name).unlink)
                    file.write(content)
            undo.pop_all()
    except OSError as error:
        raise ClientError(f"cannot write to {folder}: {error.strerror}") from None


def as_typed(path: str | Path) -> str:
    """For a command that the user is told to run."""
    return escaped(shlex.quote(f"./{path}" if str(path).startswith("-") else str(path)))


def _check_unused(folder: Path) -> None:
    """It may have hidden files, such as `.git`, but any other could be another program."""
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise ClientError(f"{folder} exists, and is not a folder; name a new folder")
    if present := min((path.name for path in folder.iterdir() if not path.name.startswith(".")), default=""):
        raise ClientError(f"{folder} already has {present}, so nothing was written; name a new or empty folder")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.exists():
            each.mkdir()
            undo.callback(each.rmdir)
