"""The Universal Chess Interface. As its specification asks, a line that is not understood is ignored."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import Any, Final

import chess

from gamehall_clients.programs.engines.chess_engine import (
    NO_CHESS960,
    ChessEngine,
    is_chess960,
    legal_move,
    starting_fen,
)
from gamehall_clients.programs.engines.options import MAX_DECLARATION_CHARACTERS, Option
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.programs.engines.uci_info import Info
from gamehall_clients.sdk.bots import Resign, Turn
from gamehall_clients.sdk.notes import Noted
from gamehall_proto.match.terms import SearchLimits

_CHESS960: Final = "UCI_Chess960"
_OPTION: Final = re.compile(r"option name (.+?) type (\w+)(.*)")
_FIELD: Final = re.compile(r" (default|min|max|var)(?= |$)")


class UciEngine(ChessEngine):
    title = "UCI"
    takes_nodes = True

    def __init__(self) -> None:
        super().__init__()
        self._plays_chess960: bool | None = False
        """`None` if that is not known. Each game sets it, whatever the user has."""

    async def start(self, options: Mapping[str, str]) -> None:
        self.process.send("uci")
        await self._wait_for("uciok")
        if (ponder := self._options.get("Ponder")) and ponder.default == "true":
            options = {"Ponder": "false", **options}  # Or it would count on its opponent's time.
        if (variant := self._options.get(_CHESS960)) and variant.default == "true":
            self._plays_chess960 = True
        for name, text in options.items():
            if (option := self._options.named(name)) is variant:
                self._plays_chess960 = None
            value = "" if option.kind == "button" else f" value {option.value(text, false='false', true='true')}"
            self.process.send(f"setoption name {option.name}{value}")
        await self._synchronise()

    async def limits(self) -> Mapping[str, Sequence[Any]]:
        return {} if self._options.get(_CHESS960) else NO_CHESS960

    async def new_game(self) -> None:
        self.process.send("ucinewgame")
        await self._synchronise()

    async def move(self, turn: Turn, time: TimeLeft) -> str | Noted:
        info = Info()
        lines = (*self._set_variant(is_chess960(turn)), _position(turn), "isready", _go(time, turn.seat, self.search))
        with self._thinking(time, "stop"):
            # Nothing before `readyok` is of this search. To wait for that before `go` would cost a round trip.
            self.process.send(*lines)
            await self._wait_for("readyok", wake_for=b"bestmove")
            answer = await self._wait_for("bestmove", info, wake_for=b"bestmove")
        if answer.lower() == "resign":
            raise Resign("the engine gave up")
        return info.noted(_action(turn, answer))

    async def stop(self) -> None:
        if self._is_thinking:
            self.process.send("stop")
            await self._wait_for("bestmove")
            self._is_thinking = False

    def _set_variant(self, chess960: bool) -> list[str]:
        if chess960 == self._plays_chess960:
            return []
        self._plays_chess960 = chess960
        return [f"setoption name {self._options.named(_CHESS960).name} value {str(chess960).lower()}"]

    async def _synchronise(self) -> None:
        """Whatever it wrote until now is then out of the way."""
        self.process.send("isready")
        await self._wait_for("readyok")

    async def _wait_for(self, command: str, info: Info | None = None, wake_for: bytes = b"") -> str:
        """The rest of the next line that begins with that word."""
        while True:
            line = " ".join((await self.process.receive(wake_for)).split())
            word, _, rest = line.partition(" ")
            if word.lower() == command:
                return rest
            if word == "info":
                if info:
                    info.read(line)
            elif declared := _OPTION.fullmatch(line[:MAX_DECLARATION_CHARACTERS]):
                self._options.add(_option(*declared.groups()))


def _action(turn: Turn, answer: str) -> str:
    """To follow the game on a board here would cost as much as the hall's list of legal moves does."""
    if (first := answer.partition(" ")[0]) in (turn.legal or ()):
        return first
    return legal_move(chess.Board(turn.view["board"], chess960=is_chess960(turn)), answer).uci()


def _position(turn: Turn) -> str:
    fen, moves = starting_fen(turn), turn.view["moves"]
    if is_chess960(turn):
        start = f"fen {_with_rook_files(fen)}"
    else:
        start = "startpos" if fen == chess.STARTING_FEN else f"fen {fen}"
    return f"position {start} moves {moves}" if moves else f"position {start}"


@lru_cache(maxsize=64)
def _with_rook_files(fen: str) -> str:
    """Shredder's form of castling rights, which is the one that came with `UCI_Chess960`."""
    return chess.Board(fen, chess960=True).shredder_fen()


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
