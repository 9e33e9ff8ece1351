"""The Universal Chess Interface. As its specification asks, a line that is not understood is ignored."""

import re
from collections.abc import Mapping
from math import inf
from typing import Final

import chess

from gamehall_clients.programs.engines.chess_engine import ChessEngine, legal_move, starting_fen
from gamehall_clients.programs.engines.options import MAX_DECLARATION_CHARACTERS, Option
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.sdk.bots import Resign, Turn
from gamehall_proto.match.terms import SearchLimits

_OPTION: Final = re.compile(r"option name (.+?) type (\w+)(.*)")
_FIELD: Final = re.compile(r" (default|min|max|var)(?= |$)")


class UciEngine(ChessEngine):
    title = "UCI"
    takes_nodes = True

    async def start(self, options: Mapping[str, str]) -> None:
        self.process.send("uci")
        await self._wait_for("uciok")
        if (ponder := self._options.get("Ponder")) and ponder.default == "true":
            options = {"Ponder": "false", **options}  # Or it would count on its opponent's time.
        for name, text in options.items():
            option = self._options.named(name)
            value = "" if option.kind == "button" else f" value {option.value(text, false='false', true='true')}"
            self.process.send(f"setoption name {option.name}{value}")
        await self._synchronise()

    async def new_game(self) -> None:
        self.process.send("ucinewgame")
        await self._synchronise()

    async def move(self, turn: Turn, time: TimeLeft) -> str:
        fen, moves = starting_fen(turn), turn.view["moves"].split()
        position = "startpos" if fen == chess.STARTING_FEN else f"fen {fen}"
        self.process.send(" ".join(["position", position, *(["moves", *moves] if moves else [])]))
        await self._synchronise()
        with self._thinking(time, "stop"):
            self.process.send(_go(time, turn.seat, self.search))
            answer = await self._wait_for("bestmove")
        if answer.lower() == "resign":
            raise Resign("the engine gave up")
        return legal_move(chess.Board(turn.view["board"]), answer).uci()

    async def stop(self) -> None:
        if self._is_thinking:
            self.process.send("stop")
            await self._wait_for("bestmove")
            self._is_thinking = False

    async def _synchronise(self) -> None:
        """Whatever it wrote until now is then out of the way."""
        self.process.send("isready")
        await self._wait_for("readyok")

    async def _wait_for(self, command: str) -> str:
        """The rest of the next line that begins with that word."""
        while True:
            line = " ".join((await self.process.receive()).split())
            word, _, rest = line.partition(" ")
            if word.lower() == command:
                return rest
            if declared := _OPTION.fullmatch(line[:MAX_DECLARATION_CHARACTERS]):
                self._options.add(_option(*declared.groups()))


def _option(name: str, kind: str, rest: str) -> Option:
    parts = [part.strip() for part in _FIELD.split(rest)]
    fields = list(zip(parts[1::2], parts[2::2], strict=True))
    default, least, most = (dict(fields).get(key, "") for key in ("default", "min", "max"))
    return Option(name, kind, default, least, most, [value for key, value in fields if key == "var"])


def _go(time: TimeLeft, seat: int, search: SearchLimits) -> str:
    words = ["go"]
    if time.has_clock:
        clocks_s = (time.clock_s, time.opponent_s) if seat == 0 else (time.opponent_s, time.clock_s)
        words += [f"{side}time {_ms(clock_s)}" for side, clock_s in zip("wb", clocks_s, strict=True) if clock_s < inf]
        if any(time.increments_s):
            words += [f"{side}inc {round(1000 * each_s)}" for side, each_s in zip("wb", time.increments_s, strict=True)]
        if time.moves_to_go:
            words.append(f"movestogo {time.moves_to_go}")
    if search.depth:
        words.append(f"depth {search.depth}")
    if search.nodes:
        words.append(f"nodes {search.nodes}")
    if not (time.goes_by_clock or time.goes_by_search):
        words.append(f"movetime {_ms(time.budget_s)}")
    return " ".join(words)


def _ms(time_s: float) -> int:
    """Many engines take a time of 0 for no limit."""
    return max(1, round(time_s * 1000))
