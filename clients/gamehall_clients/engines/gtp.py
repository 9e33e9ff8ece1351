"""The Go Text Protocol, version 2."""

from collections.abc import Mapping
from typing import Final

from gamehall_clients.bots import Resign, Turn
from gamehall_clients.engines.engine import EngineFault
from gamehall_clients.engines.lines import LineEngine

_COLUMNS: Final = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_COLOURS: Final = ("black", "white")


class GtpEngine(LineEngine):
    game = "go"
    title = "GTP"

    def __init__(self) -> None:
        super().__init__()
        self._keeps_time = False
        self._played: list[str] | None = None
        """The moves on the engine's board, once it has one."""

    async def start(self, options: Mapping[str, str]) -> None:
        await self._ask("protocol_version")
        for name, text in options.items():
            await self._ask(" ".join(f"{name} {text}".split()))
        known = [await self._ask(f"known_command {command}") for command in ("time_settings", "time_left")]
        self._keeps_time = known == ["true", "true"]

    async def move(self, turn: Turn, time_s: float | None) -> str:
        size, moves, colour = turn.options["size"], turn.view["moves"].split(), _COLOURS[turn.seat]
        # GTP gives the time for one move as an overtime period of one stone.
        period_s = max(1, int(time_s)) if self._keeps_time and time_s is not None else None
        if self._played is None or moves[: len(self._played)] != self._played:
            await self._set_up(turn, period_s)
            self._played = []
        for number in range(len(self._played), len(moves)):
            await self._ask(f"play {_COLOURS[number % 2]} {_vertex(moves[number], size)}")
        if period_s:
            await self._ask(f"time_left {colour} {period_s} 1")
        answer = (await self._ask(f"genmove {colour}")).upper()
        if answer == "RESIGN":
            raise Resign("the engine gave up")
        action: str | None = {_vertex(action, size): action for action in turn.legal or ()}.get(answer)
        if action is None:
            raise EngineFault(f"made an illegal move ({answer[:40]!r})")
        self._played = [*moves, action]
        return action

    async def _set_up(self, turn: Turn, period_s: int | None) -> None:
        await self._ask(f"boardsize {turn.options['size']}")
        await self._ask("clear_board")
        await self._ask(f"komi {turn.options['komi']}")
        if period_s:
            await self._ask(f"time_settings 0 {period_s} 1")

    async def _ask(self, command: str) -> str:
        """The first line of the response. Anything before it is a banner."""
        self.pipes.send(command)
        while not (line := await self.pipes.receive()).startswith(("=", "?")):
            pass
        while await self.pipes.receive():
            pass
        if line.startswith("?"):
            raise EngineFault(f"refused {command!r}: {line[1:].strip()[:100]}")
        return line[1:].strip()


def _vertex(action: str, size: int) -> str:
    """GTP counts rows from the bottom."""
    if action == "pass":
        return "PASS"
    column, row = map(int, action.split("-"))
    return f"{_COLUMNS[column - 1]}{size + 1 - row}"
