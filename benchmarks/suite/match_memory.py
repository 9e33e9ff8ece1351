"""The memory of a match, its hall and its engines over 20,000 short games."""

import subprocess
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from click import ClickException

from benchmarks.rig import ROLES, Rig
from benchmarks.stockfish_match import match_command, stockfish, write_book

GAMES = 20_000
EVERY_GAMES = 2000
MOVES = 5
POLL_S = 0.5
_GAMES_AFTER_LAST_LOOK = 200


def run(rig: Rig) -> None:
    with TemporaryDirectory() as scratch:
        folder, games = Path(scratch), GAMES + _GAMES_AFTER_LAST_LOOK
        (pgn := folder / "games.pgn").touch()
        command = match_command(
            rig, write_book(folder, games), games, "--depth=1", f"--max-moves={MOVES}", f"--pgn={pgn}"
        )
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as match:
            _follow(match, pgn)


def _follow(match: subprocess.Popen[bytes], pgn: Path) -> None:
    played, began = 0, time.perf_counter()
    with pgn.open() as written:
        for due in range(EVERY_GAMES, GAMES + 1, EVERY_GAMES):
            while played < due:
                if match.poll() is not None:
                    raise ClickException(f"the match ended after {played:,} games")
                time.sleep(POLL_S)
                played += written.read().count("[Event ")
            memory_mb = _memory_mb(psutil.Process(match.pid))
            parts = ", ".join(f"{part} {size_mb}" for part, size_mb in memory_mb.items())
            print(f"{due:6,} games, {time.perf_counter() - began:.0f} s: {memory_mb.total()} MB ({parts})", flush=True)


def _memory_mb(match: psutil.Process) -> Counter[str]:
    """Resident memory, by role."""
    roles, sizes = {**ROLES, "reader": "reader", "match": "command"}, Counter[str]()
    for process in (match, *match.children(recursive=True)):
        role = next((roles[word] for word in process.cmdline() if word in roles), "other")
        sizes["engines" if process.cmdline() == [stockfish()] else role] += round(process.memory_info().rss / 1e6)
    return sizes
