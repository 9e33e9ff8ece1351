"""A player of a match as its user has it, and how many games of such players this machine can play at once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from gamehall_clients.match.snapshot import Snapshot
from gamehall_clients.programs.cores import fair_concurrency, spare_memory_mb
from gamehall_clients.programs.program import STDIO, Program
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.match.terms import MAX_CONCURRENCY, SearchLimits

_THREAD_OPTIONS: Final = ("threads", "cores")
_THREAD_FLAG: Final = re.compile(r"(?:^| )--threads[ =]([0-9]{1,9})(?: |$)")
_ENGINE_MB: Final = 128
"""Taken to be what an engine needs besides its hash table."""


@dataclass(frozen=True)
class LocalPlayer:
    program: Program
    options: Mapping[str, str] = field(default_factory=dict)
    """The engine's own."""
    search: SearchLimits = field(default_factory=SearchLimits)
    is_folder: bool = False
    """All of the program's folder is its own. Otherwise it is a command, and that folder is only where it runs."""
    snapshot: Snapshot | None = None
    """Of the files that its games are counted for."""

    @property
    def threads(self) -> int:
        """As far as its options and its command tell."""
        flagged = map(int, _THREAD_FLAG.findall(" ".join(self.program.words)))
        return max(1, *map(self._number, _THREAD_OPTIONS), *flagged)

    @property
    def memory_mb(self) -> int:
        """An estimate."""
        return _ENGINE_MB + self._number("hash")

    @property
    def is_engine(self) -> bool:
        return self.program.protocol != STDIO and not self.program.is_client

    def check_fits_one_core(self, where: str) -> None:
        """Raises `ClientError`. `where` begins a clause, as "in the sandbox" does."""
        if self.threads > 1:
            advice = "give it one thread, or play without --hall and --sandbox"
            name = self.program.name
            raise ClientError(f"{name} asks for {self.threads} threads, but {where} a program has one core; {advice}")

    def _number(self, option: str) -> int:
        values = (text.strip() for name, text in self.options.items() if name.strip().lower() == option)
        return max((int(text) for text in values if re.fullmatch(r"\+?[0-9]{1,9}", text)), default=0)


def default_concurrency(players: Sequence[LocalPlayer | None], *, sandbox_mb: int | None = None) -> int:
    """The most games at once in which no program waits for a core. `None` is a house player.

    Engines think one at a time, so a game of two needs the threads of one, and a core is left for the hall. Any other
    program may think on its opponent's time. In the sandbox, whose limit is `sandbox_mb`, each has a core of its own.
    """
    if sandbox_mb is not None:
        return min(fair_concurrency(2, sandbox_mb), MAX_CONCURRENCY)
    threads = sorted(player.threads if player else 1 for player in players)[-2:]
    if all(player and player.is_engine for player in players):
        by_cores = (fair_concurrency(1, None) - 1) // max(threads)
    else:
        by_cores = fair_concurrency(sum(threads), None)
    memory_mb = sum(sorted(player.memory_mb if player else _ENGINE_MB for player in players)[-2:])
    return max(1, min(by_cores, spare_memory_mb() // memory_mb, MAX_CONCURRENCY))
