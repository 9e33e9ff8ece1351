"""An engine that is a table of answers. No process is started, so a test of what is said takes no time."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager
from unittest.mock import Mock, patch

import chess

from gamehall_clients.programs.engines import PROTOCOLS
from gamehall_clients.programs.engines.bridge import Bridge
from gamehall_clients.programs.engines.process import Process
from gamehall_clients.sdk.bots import Table
from gamehall_games.go.game import Go, GoOptions

USUAL = {
    "uci": {"uci": "uciok", "isready": "readyok", "go": "bestmove e7e5"},
    "xboard": {
        "protover": "feature ping=1 setboard=1 done=1",
        "ping": lambda line: line.replace("ping", "pong"),
        "go": "move e7e5",
    },
    "gtp": {None: "=\n", "known_command": "= true\n", "genmove": "= D4\n"},
}


class Scripted:
    """`answers` are by a command's first word: text, bytes, a list to use in turn, or a function of the line."""

    def __init__(self, protocol, cut=lambda data: [data], **answers):
        self.protocol, self.heard, self.starts = protocol, [], 0
        self._answers, self._cut = USUAL[protocol] | answers, cut

    def said(self, *commands):
        """The lines that the bridge said which begin with one of these words."""
        return [line for line in self.heard if line.split()[0] in commands]

    @asynccontextmanager
    async def bridge(self, options=None, **settings):
        with (
            patch.object(asyncio.get_running_loop(), "subprocess_exec", self._start),
            patch.object(Process, "kill", lambda process: process._transport.end()),
        ):
            async with Bridge(PROTOCOLS[self.protocol], ["scripted"], options or {}, **settings) as bridge:
                yield bridge

    def play(self, *turns, options=None):
        """The engine's actions in these turns of one game."""

        async def play():
            async with self.bridge(options) as bridge:
                return await game(bridge, *turns)

        return asyncio.run(play())

    def exit(self):
        self._transport.end()

    async def _start(self, make_process, *_command, **_options):
        process, loop, unsaid, ended = make_process(), asyncio.get_running_loop(), deque(), []

        def end():
            if not ended:
                ended.append(True)
                loop.call_soon(process.process_exited)
                loop.call_soon(process.connection_lost, None)

        def write(data):
            for line in data.decode().splitlines():
                hear(line.strip())

        def hear(line):
            self.heard.append(line)
            if line == "quit":
                end()
            elif not ended and (answer := self._answer(line)):
                for piece in self._cut((answer.encode() if isinstance(answer, str) else answer) + b"\n"):
                    unsaid.append(piece)
                    loop.call_soon(lambda: process.pipe_data_received(1, unsaid.popleft()))

        self.starts += 1
        self._transport = Mock(get_returncode=lambda: 0, end=end)
        self._transport.get_pipe_transport.return_value = Mock(write=write, is_closing=lambda: False)
        process.connection_made(self._transport)

    def _answer(self, line):
        answer = self._answers.get(line.split()[0], self._answers.get(None))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer(line) if callable(answer) else answer


async def game(bridge, *turns):
    await bridge.bot.prepare()
    async with bridge.bot.sit(turns[0]) as decide:
        return [await decide(turn) for turn in turns]


def chess_turn(moves="e2e4", fen=chess.STARTING_FEN, **control):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    return _turn(
        "chess", int(board.turn == chess.BLACK), {"board": board.fen(), "moves": moves}, None, fen=fen, **control
    )


def go_turn(moves="", size=9, komi=6.5, **control):
    go = Go(2, GoOptions(size=size), 0)
    for move in moves.split():
        go.apply(go.to_act[0], move)
    [seat] = go.to_act
    return _turn("go", seat, go.view(seat), go.legal_actions(seat), size=size, komi=komi, **control)


def _turn(kind, seat, view, legal, spent_s=0, **options):
    """As the hall puts it, with both clocks full at the start of the turn."""
    clock_s, limit_s = options.get("clock_s"), options.get("move_timeout_s")
    state = {"view": view, "legal": legal, "clocks_ms": [clock_s * 1000] * 2 if clock_s else None}
    if times_s := [time_s for time_s in (clock_s, limit_s) if time_s]:
        state["time_ms"] = (min(times_s) - spent_s) * 1000
    return Table(1, kind, seat, ["ann", "bob"], options).turn(state)
