"""Results on disk, on their way to the database.

A node writes a file when it stops with results that are not stored, and the matchmaker also while the database fails.
The recorder stores every file that it finds. A gateway or a referee sends on those of its own role when it starts, in
case its folder is on another machine. Storing a game twice changes nothing, so both may take the same file.
"""

import logging
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Final

from google.protobuf.message import DecodeError

from gamehall_bus.config.settings import Settings
from gamehall_bus.files import make_private_folder, replacing
from gamehall_bus.unstored import UnstoredResults
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.errors import ExplainedError
from gamehall_proto.record_pb2 import Writing

MAX_RESULTS_PER_FILE: Final = 5000
REFUSED: Final = "refused"
"""In place of a role, for the rows that the database would not take."""
_ORDER: Final = "[0-9]" * 12

log = logging.getLogger(__name__)


class ResultsLost(ExplainedError):
    """A node has stopped with results that neither the database nor the disk would take."""


class Spool:
    """Each file is a `Writing`, named `ORDER-RANDOM.ROLE`."""

    def __init__(self, settings: Settings) -> None:
        self.folder = settings.record.spool_dir or settings.data_dir / "spool"

    def files(self, role: str = "") -> list[Path]:
        """Oldest first. With no role, those of every node."""
        found = sorted(self.folder.glob(f"{_ORDER}-*.{role or '*'}"))
        return [path for path in found if role or path.suffix != f".{REFUSED}"]

    def write(self, role: str, writing: Writing) -> Path:
        """Raises `OSError`."""
        make_private_folder(self.folder)
        order = 1 + max((int(path.name[:12]) for path in self.folder.glob(f"{_ORDER}-*")), default=0)
        with replacing(path := self.folder / f"{order:012}-{secrets.token_hex(4)}.{role}") as draft:
            draft.write_bytes(writing.SerializeToString())
        return path

    def read(self, path: Path) -> Writing:
        """Empty if another node has taken the file, or if it is damaged, in which case it is renamed."""
        try:
            writing = Writing.FromString(path.read_bytes())
            for result in writing.results:
                Result.FromString(result)
        except FileNotFoundError:
            return Writing()
        except DecodeError:
            log.error("%s is damaged, and is kept as %s", path, path.replace(path.with_name(f"damaged-{path.name}")))
            return Writing()
        return writing

    def save_at_exit(self, role: str, results: Sequence[bytes]) -> None:
        """Raises `ResultsLost`."""
        for start in range(0, len(results), MAX_RESULTS_PER_FILE):
            try:
                self.write(role, Writing(results=map(_dated, results[start : start + MAX_RESULTS_PER_FILE])))
            except OSError as error:
                games = [Result.FromString(result).game for result in results[start:]]
                log.error("not stored: games %s", " ".join(map(str, games)), extra={"games": games})
                raise ResultsLost(
                    f"{len(games)} results are lost, unless another node has them:"
                    f" they are not in the database, and {self.folder} cannot be written: {error.strerror}"
                ) from None
        if results:
            log.warning("%d results wait in %s, and are stored at the next start", len(results), self.folder)


@contextmanager
def spooling(role: str, unstored: UnstoredResults, settings: Settings) -> Iterator[None]:
    """For the life of a gateway or a referee, however that ends."""
    spool = Spool(settings)
    for path in spool.files(role):
        try:
            unstored.add_file(spool.read(path).results, partial(_remove, path))
        except OSError as error:
            log.error("cannot read the results in %s: %s", path, error.strerror)
    try:
        yield
    finally:
        spool.save_at_exit(role, unstored.only_in_memory())


def _remove(path: Path) -> None:
    with suppress(OSError):  # A file that stays is only sent again.
        path.unlink()


def _dated(encoded: bytes) -> bytes:
    result = Result.FromString(encoded)
    result.ended_at = result.ended_at or time.time()
    return result.SerializeToString()
