"""The XBoard protocol, versions 1 and 2.

The engine stays in force mode except between `go` and its move, so it never ponders or moves unasked.
"""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, Final

import chess

from gamehall_clients.programs.engines import xboard_edit, xboard_time
from gamehall_clients.programs.engines.chess_engine import (
    NO_CHESS960,
    ChessEngine,
    is_chess960,
    legal_move,
    starting_fen,
)
from gamehall_clients.programs.engines.fault import EngineFault, WrongAnswer
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.programs.engines.xboard_features import Features, setting
from gamehall_clients.programs.engines.xboard_thinking import Thinking
from gamehall_clients.sdk.bots import Resign, Turn
from gamehall_clients.sdk.notes import Noted

FIRST_FEATURE_S: Final = 10
NEXT_FEATURE_S: Final = 2
CLAIM_S: Final = 2
"""How long a move may take to follow the claim of a result that it brings about."""

_CHESS960: Final = "fischerandom"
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
    needs_legal = False  # It keeps a board anyway.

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
        self._played = ""
        """The moves on that board, each with a space after it."""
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
        if not self._features.has["setboard"]:
            return {**xboard_edit.LIMITS, **NO_CHESS960}
        return {} if _CHESS960 in self._features.variants else NO_CHESS960

    async def new_game(self) -> None:
        self._board, self._played, self._control, self._just_sent = None, "", "", []
        depth = [f"sd {self.search.depth}"] if self.search.depth else []
        self.process.send("new", "force", "easy", "post", *depth)
        await asyncio.sleep(self._new_game_s)
        await self._synchronise()

    async def move(self, turn: Turn, time: TimeLeft) -> str | Noted:
        moves, thinking = turn.view["moves"], Thinking()
        if not f"{moves} ".startswith(self._played):
            await self.new_game()
        self._just_sent = []
        board = self._board = self._board or self._set_up(turn)
        new = moves[len(self._played) :].split()
        played = (len(board.move_stack) + len(new) + (" b " in starting_fen(turn))) // 2
        if not self._control:  # Many engines count the moves of a control from where it is given.
            self._send_control(time, played)
        for each in new:
            self._send_move(board, chess.Move.from_uci(each))
            self._played += f"{each} "
        await self._synchronise(_RESIGNATIONS[turn.seat])
        self._send_control(time, played)
        with self._thinking(time, "?"):
            self.process.send(*(xboard_time.clocks(time) if self._features.has["time"] else ()), "go")
            answer = await self._read_move(_RESIGNATIONS[turn.seat], thinking)
        self.process.send("force")
        board.push(move := legal_move(board, answer))
        self._played += f"{move} "
        return thinking.noted(move.uci(), answer)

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

    def _set_up(self, turn: Turn) -> chess.Board:
        board = chess.Board(fen := starting_fen(turn), chess960=is_chess960(turn))
        if board.chess960:
            self.process.send(f"variant {_CHESS960}", "force")
        elif fen == chess.STARTING_FEN:
            return board
        if turn.moves_to_go:  # Some engines count the moves of a control by this number, and others do not.
            board.fullmove_number = 1
        if self._features.has["setboard"]:
            self.process.send(f"setboard {board.fen(shredder=board.chess960)}")
            return board
        if board.turn == chess.BLACK:
            self._send_move(chess.Board(), chess.Move(chess.A2, chess.A3))
        self.process.send(*xboard_edit.edit_commands(board))
        return board

    def _send_move(self, board: chess.Board, move: chess.Move) -> None:
        if board.chess960 and board.is_castling(move):
            text = "O-O" if board.is_kingside_castling(move) else "O-O-O"
        else:
            text = board.san(move) if self._features.has["san"] else move.uci()
        self._just_sent.append(text)
        self.process.send(f"usermove {text}" if self._features.has["usermove"] else text)
        board.push(move)

    def _send_control(self, time: TimeLeft, played: int) -> None:
        control = xboard_time.control(time, played, has_st="st" not in self._lacks)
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

    async def _read_move(self, resignations: tuple[str, ...], thinking: Thinking) -> str:
        claim = ""
        try:
            async with asyncio.timeout(None) as patience:
                while True:
                    line = await self._receive(resignations)
                    if (move := _MOVE.match(line)) and (line.startswith("move") or move[1] not in self._just_sent):
                        return move[1]
                    thinking.read(line)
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
