"""Who chooses the moves."""

import random
import sys
import time

import chess
import click

from gamehall_clients.blue import Blue, think_time_s
from gamehall_clients.numeric.moves import read_move
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.threads import in_thread
from gamehall_clients.terminal.stdin import read_line


async def person(board: chess.Board) -> chess.Move | None:
    """Reads only on its turn, so a pipe can hold a whole game."""
    while True:
        text = await _ask("Check! Your move: " if board.is_check() else "Your move: ")
        if text.lower() in ("resign", "quit", "exit"):
            return None
        if text.lower() in ("moves", "help", "?"):
            click.echo(" ".join(sorted(map(board.san, board.legal_moves))))
        elif text:
            try:
                return read_move(board, text)
            except ValueError as reason:
                click.echo(f"Refused {text[:40]!r}: {reason}.", err=True)


async def _ask(prompt: str) -> str:
    interactive, line = sys.stdin.isatty(), None
    if interactive:
        click.echo(prompt, nl=False)
    try:
        line = await read_line()
    finally:
        if interactive and line is None:
            click.echo()
    if line is None:
        raise ClientError("the input ended before the game did, which loses it")
    return line.strip()


class Computer:
    """Blue, with a clock of its own because the protocol sends none."""

    def __init__(self, personality: str | None, clock_s: float, increment_s: float) -> None:
        self._blue = Blue(personality)
        self._remaining_s = clock_s
        self._increment_s = increment_s
        self._rng = random.Random()

    async def __call__(self, board: chess.Board) -> chess.Move:
        started_at = time.monotonic()
        think_s = think_time_s(board, max(0, self._remaining_s), self._increment_s, self._rng)
        move = await in_thread(lambda: self._blue.choose(board, think_s))
        self._remaining_s += self._increment_s - (time.monotonic() - started_at)
        return move
