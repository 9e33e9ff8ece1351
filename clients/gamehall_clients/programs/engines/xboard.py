"""The XBoard protocol, versions 1 and 2.

The engine stays in force mode except between `go` and its move, so it never ponders or moves unasked.
"""

import asyncio
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, Final

import chess

from gamehall_clients.programs.engines import xboard_edit
from gamehall_clients.programs.engines.chess_engine import ChessEngine, legal_move, starting_fen
from gamehall_clients.programs.engines.fault import EngineFault, WrongAnswer
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.programs.engines.xboard_features import Features, setting
from gamehall_clients.sdk.bots import Resign, Turn

FIRST_FEATURE_S: Final = 10
NEXT_FEATURE_S: Final = 2
CLAIM_S: Final = 2
"""How long a move may take to follow the claim of a result that it brings about."""

_MOVE: Final = re.compile(r"(?:move\s|my move is\s*:|\d+\.?\s*\.\.\.)\s*(\S.*)", re.IGNORECASE)
_ERROR: Final = re.compile(r"(?:error|illegal move|invalid move|unknown command)(.*)", re.IGNORECASE)
_WORD: Final = re.compile(r"[^\s:()'\"]+")
_RESIGNATIONS: Final = (
    ("resign", "computer resigns", "0-1", "White resigns"),
    ("resign", "computer resigns", "1-0", "Black resigns"),
)
"""By seat."""
_CLAIMS: Final = ("1-0", "0-1", "1/2-1/2")


class XBoardEngine(ChessEngine):
    title = "XBoard"

    def __init__(self) -> None:
        super().__init__()
        self._features = Features(self._options)
        self._lacks: set[str] = set()
        """Commands that it has refused, and that there is a way round."""
        self._pings = 0
        self._new_game_s = 0.0
        """How long it takes over `new`, if it has no `ping` to say when it is done."""
        self._board: chess.Board | None = None
        """The engine's own, once it has been given the game's position."""
        self._control = ""
        self._just_sent: list[str] = []
        """The moves that it was given in this turn."""

    @property
    def is_reusable(self) -> bool:
        # Without `ping`, a late move could not be told from the next game's first.
        return self._features.has["reuse"] and (self._can_ping or not self._is_thinking)

    async def start(self, options: Mapping[str, str]) -> None:
        self.process.send("xboard", "protover 2")
        await self._read_features(FIRST_FEATURE_S)
        if not self._features.are_listed:
            # Only a move shows that it has finished loading, and that it speaks this protocol at all.
            self._ask_for_trial_move()
            while not (_MOVE.match(await self._receive()) or self._features.are_listed):
                pass
            if self._features.are_listed:  # It was only slow.
                await self._read_features(NEXT_FEATURE_S if self._features.done is None else None)
            self.process.send("force")
        for name, text in options.items():
            self.process.send(setting(self._options.named(name), text))
        await self._synchronise()
        if not self._can_ping:
            await self._time_new_game()

    async def limits(self) -> Mapping[str, Sequence[Any]]:
        return {} if self._features.has["setboard"] else xboard_edit.LIMITS

    async def new_game(self) -> None:
        self._board, self._control, self._just_sent = None, "", []
        depth = [f"sd {self.search.depth}"] if self.search.depth else []
        self.process.send("new", "force", "easy", "nopost", *depth)
        await asyncio.sleep(self._new_game_s)
        await self._synchronise()

    async def move(self, turn: Turn, time: TimeLeft) -> str:
        moves = [chess.Move.from_uci(move) for move in turn.view["moves"].split()]
        if self._board and moves[: len(self._board.move_stack)] != self._board.move_stack:
            await self.new_game()
        self._just_sent = []
        board = self._board = self._board or self._set_up(starting_fen(turn))
        if not self._control:  # Many engines count the moves of a control from where it is given.
            self._send_control(time, len(moves) // 2)
        for move in moves[len(board.move_stack) :]:
            self._send_move(board, move)
        await self._synchronise(_RESIGNATIONS[turn.seat])
        self._send_control(time, len(moves) // 2)
        with self._thinking(time, "?"):
            self.process.send(*(_clocks(time) if self._features.has["time"] else ()), "go")
            answer = await self._read_move(_RESIGNATIONS[turn.seat])
        self.process.send("force")
        board.push(move := legal_move(board, answer))
        return move.uci()

    async def stop(self) -> None:
        if self._is_thinking:
            self.process.send("?", "force")
            await self._synchronise()
            self._is_thinking = False

    @property
    def _can_ping(self) -> bool:
        return self._features.has["ping"] and "ping" not in self._lacks

    async def _read_features(self, first_s: float | None) -> None:
        features, loop = self._features, asyncio.get_running_loop()
        with suppress(TimeoutError):
            async with asyncio.timeout(first_s) as patience:
                while not features.done and "protover" not in self._lacks:
                    if (await self._receive()).startswith("feature"):
                        patience.reschedule(loop.time() + NEXT_FEATURE_S if features.done is None else None)

    def _ask_for_trial_move(self) -> None:
        clocks = ("time 100", "otim 100") if self._features.has["time"] else ()
        self.process.send("new", "force", "level 0 0:01 0", *clocks, "go")

    async def _time_new_game(self) -> None:
        began_at = monotonic()
        self._ask_for_trial_move()
        while not _MOVE.match(await self._receive()):
            pass
        self.process.send("force")
        self._new_game_s = monotonic() - began_at

    def _set_up(self, fen: str) -> chess.Board:
        board = chess.Board(fen)
        if fen == chess.STARTING_FEN:
            return board
        if self._features.has["setboard"]:
            self.process.send(f"setboard {fen}")
            return board
        if board.turn == chess.BLACK:
            self._send_move(chess.Board(), chess.Move(chess.A2, chess.A3))
        self.process.send(*xboard_edit.edit_commands(board))
        return board

    def _send_move(self, board: chess.Board, move: chess.Move) -> None:
        self._just_sent.append(text := board.san(move) if self._features.has["san"] else move.uci())
        self.process.send(f"usermove {text}" if self._features.has["usermove"] else text)
        board.push(move)

    def _send_control(self, time: TimeLeft, played: int) -> None:
        if time.goes_by_clock:
            control = f"level {_moves_in_control(time, played)} {_minutes(time.base_s)} {time.increment_s:g}"
        elif (budget_s := time.budget_s) >= 1 and not time.movetime_s % 1 and "st" not in self._lacks:
            control = f"st {int(budget_s)}"
        else:  # `st` takes whole seconds, but a control of one move can be cut short by `time`.
            control = f"level 1 {_minutes(budget_s)} 0"
        if control != self._control:
            self._control = control
            self.process.send(control)

    async def _synchronise(self, resignations: tuple[str, ...] = ()) -> None:
        """Read all that it has to say about the commands so far, or without `ping` all that it has said."""
        self._pings += 1
        if self._can_ping:
            self.process.send(f"ping {self._pings}")
        while self._can_ping or self.process.has_line:
            if (await self._receive(resignations)).split()[-2:] == ["pong", str(self._pings)]:
                return

    async def _read_move(self, resignations: tuple[str, ...]) -> str:
        claim = ""
        try:
            async with asyncio.timeout(None) as patience:
                while True:
                    line = await self._receive(resignations)
                    if (move := _MOVE.match(line)) and (line.startswith("move") or move[1] not in self._just_sent):
                        return move[1]
                    if line.startswith(_CLAIMS) and not claim:
                        claim = line
                        patience.reschedule(asyncio.get_running_loop().time() + CLAIM_S)
        except TimeoutError:
            raise WrongAnswer(f"claimed a result that the rules do not give ({claim[:80]!r})") from None

    async def _receive(self, resignations: tuple[str, ...] = ()) -> str:
        """The next line, after dealing with what may come at any time."""
        line = await self.process.receive()
        if line.startswith("feature"):
            self.process.send(*self._features.read(line))
        elif line.startswith(resignations):
            raise Resign("the engine gave up")
        elif error := _ERROR.match(line):
            words = set(_WORD.findall(error[1]))
            self._lacks |= words & {"protover", "ping", "st"}
            if self.search.depth and "sd" in words:
                raise EngineFault("refused the command sd, which limits its depth")
            if refused := words.intersection(self._just_sent):
                raise WrongAnswer(f"refused the legal move {min(refused)}")
        return line


def _moves_in_control(time: TimeLeft, played: int) -> int:
    """An engine counts an opening's moves, and the hall does not. The number given makes its control end with ours.

    That is for an engine that counts from the start of the game. One that counts from `level` only spends less.
    """
    if not time.moves_to_go:
        return 0
    ends_at = played + time.moves_to_go
    return time.moves if time.moves and not ends_at % time.moves else ends_at


def _clocks(time: TimeLeft) -> list[str]:
    own_s, opponent_s = (time.clock_s, time.opponent_s) if time.goes_by_clock else (time.budget_s,) * 2
    opponent_s = opponent_s if opponent_s < math.inf else own_s
    return [f"time {max(1, round(own_s * 100))}", f"otim {max(1, round(opponent_s * 100))}"]


def _minutes(time_s: float) -> str:
    minutes, seconds = divmod(max(1, math.ceil(time_s)), 60)
    return f"{minutes}:{seconds:02}" if seconds else str(minutes)
