"""The Go Text Protocol, version 2."""

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Final

from gamehall_clients.programs.engines.engine import Engine
from gamehall_clients.programs.engines.fault import EngineFault, WrongAnswer
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.sdk.bots import Resign, Turn
from gamehall_games.go.board import MAX_SIZE, MIN_SIZE, STONES

_COLUMNS: Final = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_COLOURS: Final = ("black", "white")
_CLEAN_UP: Final = "kgs-genmove_cleanup"
_RESPONSE: Final = re.compile(r"[=?](?![-=?]|.*=$)")
"""A banner's ruled line or framed title is none."""
_USUAL_SIZE: Final = 9

log = logging.getLogger(__name__)


class _Refusal(EngineFault):
    """It has answered with an error, and is waiting for the next command."""


class GtpEngine(Engine):
    game = "go"
    title = "GTP"
    least_movetime_s = 1

    def __init__(self) -> None:
        super().__init__()
        self._known: set[str] = set()
        self._is_asked = False
        """A command is yet to be answered."""
        self._size = 0
        self._played: list[str] | None = None
        """The moves on the engine's board, once it has been told of the game."""
        self._control = ""
        self._is_cleaning_up = False

    async def start(self, options: Mapping[str, str]) -> None:
        await self._try("protocol_version")
        for name, text in options.items():
            await self._ask(" ".join(f"{name} {text}".split()))
        for command in ("time_settings", "time_left", _CLEAN_UP):
            if (await self._try(f"known_command {command}") or "").lower() == "true":
                self._known.add(command)

    async def limits(self) -> Mapping[str, Sequence[Any]]:
        every = range(MIN_SIZE, MAX_SIZE + 1)
        sizes = [size for size in every if await self._try(f"boardsize {size}") is not None]
        if not sizes:
            raise EngineFault(f"refused every board size from {MIN_SIZE} to {MAX_SIZE}")
        return {} if len(sizes) == len(every) else {"size": sizes}

    async def new_game(self) -> None:
        """The next game's size is not known yet, and is likely to be the last one's."""
        self._played, self._control, self._is_cleaning_up = None, "", False
        if not self._size and await self._try(f"boardsize {_USUAL_SIZE}") is not None:
            self._size = _USUAL_SIZE
        await self._try("clear_board")

    async def move(self, turn: Turn, time: TimeLeft) -> str:
        moves, had_s = turn.view["moves"].split(), time.move_s
        await self._catch_up(turn, moves)
        action = await self._generate(turn, time)
        if action == "pass" and _CLEAN_UP in self._known and not self._is_cleaning_up:
            # It passes when it takes the rest for dead, but the hall counts every stone on the board.
            self._is_cleaning_up = True
            if time.move_s >= min(1, had_s / 2):
                if await self._try("undo") is None:
                    await self._ask("clear_board")
                    self._played = []
                    await self._catch_up(turn, moves)
                action = await self._generate(turn, time)
        self._played = [*moves, action]
        return action

    async def stop(self) -> None:
        if self._is_asked:  # GTP has no way to interrupt.
            await self._response()

    async def _catch_up(self, turn: Turn, moves: list[str]) -> None:
        size = turn.options["size"]
        if self._played is None:
            if size != self._size:
                await self._ask(f"boardsize {size}")
                self._size = size
                await self._ask("clear_board")
            if await self._try(f"komi {turn.options['komi']}") is None:
                log.warning("the engine refused the komi %s, and plays without knowing it", turn.options["komi"])
            self._played = []
        elif moves[: len(self._played)] != self._played:
            await self._ask("clear_board")
            self._played = []
        try:
            for number in range(len(self._played), len(moves)):
                await self._play(number % 2, moves[number])
        except _Refusal:
            await self._place_stones(turn, moves[-1])

    async def _place_stones(self, turn: Turn, last: str) -> None:
        """Give the position without its history, which an engine with a superko rule may hold to be illegal."""
        await self._ask("clear_board")
        for row, points in enumerate(turn.view["previous"][0].split("/"), 1):
            for column, point in enumerate(points, 1):
                if point in STONES:
                    await self._play(STONES.index(point), f"{column}-{row}")
        await self._play(1 - turn.seat, last)  # As a move, so that it knows of a ko.

    async def _play(self, seat: int, action: str) -> None:
        await self._ask(f"play {_COLOURS[seat]} {_vertex(action, self._size)}")

    async def _generate(self, turn: Turn, time: TimeLeft) -> str:
        colour = _COLOURS[turn.seat]
        await self._tell_time(colour, time)
        answer = await self._try(f"{_CLEAN_UP} {colour}") if self._is_cleaning_up else None
        answer = (answer or await self._ask(f"genmove {colour}")).upper()
        if answer == "RESIGN":
            raise Resign("the engine gave up")
        if (action := _actions(self._size).get(answer)) is None or action not in (turn.legal or ()):
            raise WrongAnswer(f"made an illegal move ({answer[:40]!r})")
        return action

    async def _tell_time(self, colour: str, time: TimeLeft) -> None:
        """GTP counts whole seconds and has no increment, which shows in `time_left` once it is earned."""
        if time.has_limit or time.movetime_s:  # An overtime period of one stone.
            period_s = _whole(time.budget_s)
            control, left = f"0 {period_s} 1", f"{period_s} 1"
        elif time.moves_to_go:  # Overtime alone, in periods of so many stones.
            control = f"0 {_whole(time.base_s)} {time.moves or time.moves_to_go}"
            left = f"{_whole(time.clock_s)} {time.moves_to_go}"
        elif time.has_clock:
            control, left = f"{_whole(time.base_s)} 0 0", f"{_whole(time.clock_s)} 0"
        else:  # A period of no stones means no limit.
            control, left = "0 1 0", ""
        if "time_settings" in self._known and control != self._control:
            self._control = control
            await self._try(f"time_settings {control}")
        if "time_left" in self._known and left:
            await self._try(f"time_left {colour} {left}")

    async def _try(self, command: str) -> str | None:
        """`None` if the engine refuses."""
        with suppress(_Refusal):
            return await self._ask(command)
        return None

    async def _ask(self, command: str) -> str:
        self._is_asked = True
        self.process.send(command)
        line = await self._response()
        if line.startswith("?"):
            raise _Refusal(f"refused {command!r}: {line[1:].strip()[:100]}")
        return line[1:].strip()

    async def _response(self) -> str:
        """Its first line. The others are skipped with any banner, on the way to the next response."""
        while not _RESPONSE.match(line := await self.process.receive()):
            pass
        self._is_asked = False
        return line


def _whole(time_s: float) -> int:
    return max(1, int(time_s))


@cache
def _actions(size: int) -> dict[str, str]:
    """By vertex."""
    points = (f"{column}-{row}" for column in range(1, size + 1) for row in range(1, size + 1))
    return {_vertex(action, size): action for action in (*points, "pass")}


def _vertex(action: str, size: int) -> str:
    """GTP counts rows from the bottom."""
    if action == "pass":
        return "PASS"
    column, row = map(int, action.split("-"))
    return f"{_COLUMNS[column - 1]}{size + 1 - row}"
