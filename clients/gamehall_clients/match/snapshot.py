"""A player's files as they were at one moment, to tell whether it is still the same program. Each call blocks."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Final

_MAX_DIGESTED_BYTES: Final = 256 << 20
"""Of a larger file, the size and the time of its last change stand for the content."""


class Snapshot:
    def __init__(self, files: Mapping[str, Path]) -> None:
        """`files` are by their paths in the player's own folder."""
        self._files = files
        self._signatures = {source: _signature(source) for source in files.values()}
        self._contents = {source: _content_digest(source) for source in self._signatures}

    @property
    def digest(self) -> str:
        parts = (f"{path}\0{self._contents[source]}\0" for path, source in sorted(self._files.items()))
        return hashlib.sha256(os.fsencode("".join(parts))).hexdigest()

    def changed_file(self) -> Path | None:
        """It reads only those that have been touched."""
        for source, content in self._contents.items():
            if (signature := _signature(source)) != self._signatures[source]:
                if _content_digest(source) != content:
                    return source
                self._signatures[source] = signature
        return None


def _signature(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _content_digest(path: Path) -> str:
    """A file that cannot be read is not the digest's to complain of."""
    try:
        with path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            if status.st_size > _MAX_DIGESTED_BYTES:
                return f"{status.st_size} {status.st_mtime_ns}"
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""
