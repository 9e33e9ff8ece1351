"""Whether any of 500 games of Stockfish at 1+0.01 is lost on time, at the default concurrency."""

import json
import subprocess
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import chess.pgn
from click import ClickException

from benchmarks.rig import Rig
from benchmarks.stockfish_match import match_command, write_book

GAMES = 500


def run(rig: Rig) -> None:
    with TemporaryDirectory() as scratch:
        folder, began = Path(scratch), time.perf_counter()
        pgn = folder / "games.pgn"
        command = match_command(rig, write_book(folder, GAMES), GAMES, "--tc=1+0.01", f"--pgn={pgn}")
        match = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if not match.stdout or json.loads(match.stdout)["games"] != GAMES:
            raise ClickException(f"the match was not played out\n{match.stderr}")
        with pgn.open() as file:
            endings = Counter(tags["Termination"] for tags in iter(lambda: chess.pgn.read_headers(file), None))
    print(f"{endings.total()} games in {time.perf_counter() - began:.0f} s, {endings['time forfeit']} lost on time")
    print("endings:", ", ".join(f"{count} {ending}" for ending, count in endings.most_common()))
    print("pairs played again after a hold-up:", match.stderr.count("is played again"))
