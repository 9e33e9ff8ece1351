"""Keeps the machine's other users out of a data folder that was made with wider rights."""

import logging
import stat
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

_OWN_FILES: Final = (
    "admin-token",
    "health",
    "ledger.json",
    "lock",
    "matchmaker.lock",
    "record.sqlite",
    "record.sqlite-*",
    "runner-token",
    "secret",
    "spool",
    "srvr-[0-9]*",
)
_OTHERS_RIGHTS: Final = stat.S_IRWXG | stat.S_IRWXO

log = logging.getLogger(__name__)


def make_private(data_dir: Path) -> None:
    """A folder that is also used for something else, such as a home or `/tmp`, keeps its own mode."""
    files = list(data_dir.iterdir())
    own = [file for file in files if any(fnmatchcase(file.name, pattern) for pattern in _OWN_FILES)]
    if own == files and not data_dir.stat().st_mode & stat.S_ISVTX:
        with suppress(OSError):  # It may be a volume that belongs to root.
            _exclude_others(data_dir)
            return
    for file in own:
        try:
            _exclude_others(file)
        except FileNotFoundError:
            continue
        except OSError as error:
            log.warning("cannot keep other users from reading %s: %s", file, error.strerror)


def _exclude_others(path: Path) -> None:
    if (mode := stat.S_IMODE(path.stat().st_mode)) & _OTHERS_RIGHTS:
        path.chmod(mode & ~_OTHERS_RIGHTS)
