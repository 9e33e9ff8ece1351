"""A match of Stockfish against itself, as a user would type it."""

import os
import random
import shutil
from pathlib import Path

import chess
from click import ClickException

from benchmarks.rig import Rig

_OPENING_PLIES = 4


def stockfish() -> str:
    if not (path := shutil.which("stockfish", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))):
        raise ClickException("this benchmark needs Stockfish")
    return path


def write_book(folder: Path, games: int) -> Path:
    """A position for each pair of games, a few random moves from the start."""
    dice, positions = random.Random(1), list[str]()
    while len(positions) < games // 2:
        board = chess.Board()
        for _ in range(_OPENING_PLIES):
            board.push(dice.choice(list(board.legal_moves)))
        if not board.is_game_over():
            positions.append(board.fen())
    book = folder / "openings.epd"
    book.write_text("".join(f"{fen}\n" for fen in positions))
    return book


def match_command(rig: Rig, book: Path, games: int, *flags: str) -> list[str]:
    """Run it in a scratch folder. It prints its result as JSON."""
    terms = ["--game=chess", f"--book={book}", f"--games={games}", "--json"]
    return [*rig.gamehall, "match", stockfish(), stockfish(), *terms, *flags]
