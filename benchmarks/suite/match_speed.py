"""100 games of Stockfish at depth 1, one at a time: `gamehall match` against a plain python-chess loop."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import chess.pgn
from click import ClickException

from benchmarks import plain_loop
from benchmarks.rig import Rig
from benchmarks.stockfish_match import match_command, stockfish, write_book

GAMES = 100


def run(rig: Rig) -> None:
    rounds = [_round(rig) for _ in range(rig.rounds)]
    loop_s, match_s = (median(times) for times in zip(*rounds, strict=True))
    ratio = median(ours / theirs for theirs, ours in rounds)
    print(f"median: the loop {loop_s:.1f} s, the match {match_s:.1f} s, which is {ratio:.2f} times as long")


def _round(rig: Rig) -> tuple[float, float]:
    """Each time runs from the start of the process to its exit. Only the match keeps a record and writes PGN."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        book, pgn = write_book(folder, GAMES), folder / "games.pgn"
        loop_s, loop = _timed([sys.executable, "-P", plain_loop.__file__, stockfish(), str(book)], folder)
        match_s, match = _timed(match_command(rig, book, GAMES, "--depth=1", "--concurrency=1", f"--pgn={pgn}"), folder)
        games = loop.stdout.splitlines()
        if len(games) != GAMES or not pgn.exists() or _games_in(pgn) != games:
            raise ClickException(f"the two did not play the same games\n{loop.stderr}{match.stderr}")
    plies = sum(len(game.split()) for game in games)
    print(f"the same {plies:,} plies: the loop {loop_s:.1f} s, the match {match_s:.1f} s", flush=True)
    return loop_s, match_s


def _timed(command: list[str], folder: Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    began = time.perf_counter()
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return time.perf_counter() - began, ended


def _games_in(pgn: Path) -> list[str]:
    with pgn.open() as file:
        games = iter(lambda: chess.pgn.read_game(file), None)
        return [" ".join(map(str, game.mainline_moves())) for game in games]
