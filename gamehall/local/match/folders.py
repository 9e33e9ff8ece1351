"""Where a match keeps its files: its bookmark, and the record of a hall of its own."""

import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Final

from gamehall.local.match.bookmark import AlreadyRunning, Bookmark, open_bookmark
from gamehall.local.reservations import lock_data_dir
from gamehall_bus.errors import StartupError
from gamehall_clients import ClientError

MATCHES: Final = Path("gamehall-matches")
_ORPHAN_PATIENCE_S: Final = 5
_LOOK_EVERY_S: Final = 0.05


@contextmanager
def claim_folder(
    given: Path | None, names: Sequence[str], key: str, games: int, *, afresh: bool, to_show: bool = False
) -> Iterator[tuple[Path, Bookmark]]:
    """By default each match has a folder of its own, and so has a copy of it that runs at the same time."""
    with ExitStack() as stack:
        if given:
            _check_is_no_other_hall(given)
            yield given, stack.enter_context(open_bookmark(given, key, games, afresh=afresh, to_show=to_show))
            return
        title = re.sub(r"[^\w.-]", "_", "-vs-".join(names[:2]), flags=re.ASCII).lstrip(".-")
        for copy in count(1):
            folder = MATCHES / f"{title}-{key[:8]}{f'-{copy}' * (copy > 1)}"
            with suppress(AlreadyRunning):
                bookmark = stack.enter_context(open_bookmark(folder, key, games, afresh=afresh, to_show=to_show))
                break
        try:
            yield folder, bookmark
        finally:
            if not any(folder.glob("match-*.json")):  # No match began, as when an engine does not start.
                shutil.rmtree(folder, ignore_errors=True)


def wait_until_free(folder: Path) -> None:
    """The hall of a command that was killed takes a moment to notice. One that stays is for the next hall to report."""
    give_up_at = time.monotonic() + _ORPHAN_PATIENCE_S
    while time.monotonic() < give_up_at:
        with suppress(StartupError), lock_data_dir(folder):
            return
        time.sleep(_LOOK_EVERY_S)


def _check_is_no_other_hall(folder: Path) -> None:
    """Its tournaments would go on in the match's hall, which their entrants cannot reach."""
    with suppress(OSError):
        if (folder / "record.sqlite").exists() and not any(folder.glob("match-*.lock")):
            advice = "give --data-dir a new folder, or start that hall and add --hall"
            raise ClientError(f"{folder} holds the record of another hall; {advice}")
