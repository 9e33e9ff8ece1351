"""Adds the moves' notation to a page of a replay, as the spectators of the live game could read it.

That takes a second copy of the game. A plug-in's copy is played in a child process while the page is made, and for a
limited time. So a notation that hangs, crashes or is slow costs the page some of its notation, and nothing else.
"""

import gc
import os
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Final, NoReturn, TypeAlias

from pydantic_core import from_json, to_json

from gamehall_games.catalog import is_built_in
from gamehall_games.game import Json
from gamehall_games.move_list import MoveList
from gamehall_proto.journal_pb2 import Opening

PLUG_IN_TIME_S: Final = 3

Moves: TypeAlias = list[dict[str, Json]]
"""Those of one step: its own if it is a move, and then the stand-ins'. Step 0 has the book's."""


@contextmanager
def noting(opening: Opening, entries: Sequence[bytes], start: int) -> Iterator[Iterator[Moves]]:
    """The moves of each step from `start`. A plug-in's may end early."""
    moves = _moves_of_steps(opening, entries, start)
    if is_built_in(opening.kind):
        yield moves
        return
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as lines:
        child = 0
        with suppress(OSError):  # With no child, the page has no notation.
            if not (child := os.fork()):
                _write_and_exit(moves, writing)
        os.close(writing)
        try:
            yield (from_json(line) for line in lines if line.endswith(b"\n"))
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def add_notation(step: dict[str, Json], moves: Moves) -> None:
    if step["type"] == "start":
        step |= {"book": moves} if moves else {}
        return
    stand_ins = step.get("stand_in_moves", [])
    makers = [step, *stand_ins] if len(moves) > len(stand_ins) else stand_ins
    # A faulty notation may have led its copy of the game astray.
    if [maker["seat"] for maker in makers] == [move["seat"] for move in moves]:
        for maker, move in zip(makers, moves, strict=True):
            maker |= move


def _moves_of_steps(opening: Opening, entries: Sequence[bytes], start: int) -> Iterator[Moves]:
    moves = MoveList(opening)
    if not start:
        yield [move.as_json() for move in moves.book]
    for number, entry in enumerate(entries[1:], 1):
        if number < start:
            moves.skip(entry)
        else:
            yield [move.as_json() for move in moves.add(entry)]


def _write_and_exit(steps: Iterable[Moves], descriptor: int) -> NoReturn:
    try:
        gc.freeze()  # The parent's garbage may hold connections to the database, which are not ours to close.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, PLUG_IN_TIME_S)
        with os.fdopen(descriptor, "wb") as output:
            for moves in steps:
                output.write(to_json(moves) + b"\n")
                output.flush()
    finally:
        os._exit(0)
