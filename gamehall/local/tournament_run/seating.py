"""Gives each game of a run its cores, and says what is unfair about a machine that is too small."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from gamehall.options.sandbox import Launching
from gamehall_clients.programs.cores import spare_memory_mb, usable_cores
from gamehall_clients.programs.program import Program


def boards(seats: int, concurrency: int) -> list[list[int]]:
    """The cores for each of the games that are played at once: one for each seat, or else all that there are."""
    cores = usable_cores()
    in_turn = cycle(cores)
    return [list(islice(in_turn, min(seats, len(cores)))) for _ in range(concurrency)]


def shortages(programs: Sequence[Program], seats: int, launching: Launching) -> Iterator[str]:
    """A warning for each thing of which this machine has too little for even one game."""
    cores, at_once = len(usable_cores()), min(seats, len(programs))
    if cores < at_once:
        yield (
            f"A game has {at_once} programs and this machine has cores for {cores}, so they share. "
            f"{_effect_of_sharing(programs, launching)}, so allow for that in the clocks, or use {at_once} cores."
        )
    if launching.is_sandboxed and (spare_mb := max(0, spare_memory_mb())) < at_once * launching.limits.memory_mb:
        yield (
            f"A game has {at_once} programs and this machine has {spare_mb:,} MB for them, so one may be killed "
            f"because of what the others use. To prevent that, give --memory {spare_mb // at_once} or less."
        )


def _effect_of_sharing(programs: Sequence[Program], launching: Launching) -> str:
    if not launching.is_sandboxed:
        return "Without the sandbox, any program can slow the one that is to move"
    if any(program.is_client for program in programs):
        return "Clients cannot be paused between their turns. They, and programs that move at once, can slow each other"
    return "Each is paused between its turns. But if this game has several move at once, those can slow each other"
