"""What the user is told of single games while a match is played."""

import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Final

from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.runner.seats.seat import Seat
from gamehall_proto.escapes import escaped

MAX_FORFEITS_TOLD: Final = 3
"""Of each player."""
LONG_WAIT_S: Final = 30


class Notices:
    def __init__(self, warn: Callable[[str], None], record: Path | None) -> None:
        self._warn = warn
        self._record_flag = f" --data-dir {shlex.quote(str(record))}" if record else ""
        self._forfeits: Counter[str] = Counter()
        self._waited_for: set[str] = set()

    def tell_replay(self, why: str) -> None:
        self._warn(f"a pair of games is played again, because {why}")

    def tell_wait(self, name: str, waited_s: float) -> None:
        """For a move that has no clock. Each player's first long one is told."""
        if waited_s >= LONG_WAIT_S and name not in self._waited_for:
            self._waited_for.add(name)
            advice = "With no clock, --option move_timeout_s=SECONDS limits a move"
            self._warn(escaped(f"still waiting for {name} to move, after {waited_s:.0f} s. {advice}"))

    async def tell_forfeit(self, held: HeldJob, seat: Seat) -> None:
        """If the seat has forfeited its game, which is over."""
        name, failure = seat.report.name, seat.report.failure
        if not (failure or seat.number in held.progress.forfeits) or self._forfeits[name] >= MAX_FORFEITS_TOLD:
            return
        if seat.is_absent:
            text = f"{name} forfeited a game before it began: the program {failure}"
        else:
            await held.until_over()
            if not (code := held.progress.forfeits.get(seat.number)) or (code == "resigned" and not failure):
                return
            game, cause = held.progress.game, f"the program {failure}" if failure else code
            command = f"gamehall games log {game} --as {shlex.quote(name)}{self._record_flag}"
            text = f"{name} forfeited game {game}: {cause}. For its output: {command}"
        self._forfeits[name] += 1
        if self._forfeits[name] <= MAX_FORFEITS_TOLD:
            self._warn(escaped(text))
        if self._forfeits[name] == MAX_FORFEITS_TOLD:
            self._warn(escaped(f"further forfeits of {name} are only counted"))
