"""An engine that is a table of answers. No process is started, so a test of what is said takes no time."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

import chess

from gamehall_clients.programs.bridges import bridge_for
from gamehall_clients.programs.engines.bridge import EngineBridge
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.launchers.run import Exit, Usage
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.sdk.bots import Table, answer_of, ask
from gamehall_clients.sdk.notes import Noted
from gamehall_games.go.game import Go
from gamehall_games.go.options import GoOptions
from gamehall_proto.match.terms import SearchLimits

USUAL = {
    "uci": {"uci": "uciok", "isready": "readyok", "go": "bestmove e7e5"},
    "xboard": {
        "protover": "feature ping=1 setboard=1 done=1",
        "ping": lambda line: line.replace("ping", "pong"),
        "go": "move e7e5",
    },
    "gtp": {None: "=\n", "known_command": "= true\n", "genmove": "= D4\n"},
}


class ScriptedRun:
    """It answers nothing while it rests. A test sets `broken_limit`, which is noticed when somebody looks."""

    def __init__(self, write, say, log, core):
        self.say = say
        self.streams = SimpleNamespace(write=write, drain=lambda: None, unsent_bytes=0)
        self.log, self.core, self.is_resting, self.broken_limit = log, core, False, ""
        self._ended = asyncio.Event()

    @property
    def has_ended(self):
        return self._ended.is_set()

    async def ended(self):
        await self._ended.wait()
        return Exit(0, self.broken_limit)

    def kill(self):
        self._ended.set()

    def take_usage(self):
        return Usage(0.25, 1000)

    def check_limits(self):
        if self.broken_limit:
            self.kill()
        return self.broken_limit

    def use_core(self, core):
        self.core, self.is_resting = core, False

    def rest(self):
        self.is_resting = True


class Scripted:
    """`answers` are by a command's first word: text, bytes, a list to use in turn, or a function of the line."""

    def __init__(self, protocol, cut=lambda data: [data], **answers):
        self.protocol, self.heard, self.runs = protocol, [], []
        self._answers, self._cut = USUAL[protocol] | answers, cut

    @property
    def starts(self):
        return len(self.runs)

    def said(self, *commands):
        """The lines that the bridge said which begin with one of these words."""
        return [line for line in self.heard if line.split()[0] in commands]

    def bridge(self, options=None, **settings):
        program = Program("ann", self.protocol, ("scripted",), Path())
        return EngineBridge(program, self, Log(), options or {}, **settings)

    def play(self, *turns, options=None, asking=ask, **limits):
        """The engine's actions in these turns of one game."""

        async def play():
            async with self.bridge(options, search=SearchLimits(**limits)) as bridge:
                return await game(bridge, *turns, asking=asking)

        return asyncio.run(play())

    def notes(self, *turns):
        return [answer.note() if isinstance(answer, Noted) else {} for answer in self.play(*turns, asking=answer_of)]

    def exit(self):
        if self.runs:
            self.runs[-1].kill()

    async def start(self, program, log, on_output, core):
        """As a launcher does."""

        def write(data):
            for line in map(str.strip, data.decode().splitlines()):
                self.heard.append(line)
                if line == "quit":
                    run.kill()
                elif not (run.has_ended or run.is_resting) and (answer := self._answer(line)):
                    for piece in self._cut((answer.encode() if isinstance(answer, str) else answer) + b"\n"):
                        asyncio.get_running_loop().call_soon(on_output, piece)

        self.runs.append(run := ScriptedRun(write, on_output, log, core))
        return run

    def _answer(self, line):
        answer = self._answers.get(line.split()[0], self._answers.get(None))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer(line) if callable(answer) else answer


def real_bridge(protocol, command, options=None, **limits):
    program = Program("ann", protocol, tuple(command), Path.cwd())
    return bridge_for(program, Plain(), Log(), options=options or {}, search=SearchLimits(**limits))


async def game(bridge, *turns, asking=ask):
    await bridge.bot.prepare()
    async with bridge.bot.sit(turns[0]) as decide:
        return [await asking(decide, turn) for turn in turns]


def chess_turn(moves="e2e4", fen=chess.STARTING_FEN, **control):
    board = chess.Board(fen, chess960=control.get("chess960", False))
    for move in moves.split():
        board.push_uci(move)
    view, legal = {"board": board.fen(), "moves": moves}, [move.uci() for move in board.legal_moves]
    return _turn("chess", int(board.turn == chess.BLACK), view, legal, fen=fen, **control)


def go_turn(moves="", size=9, komi=6.5, **control):
    go = Go(2, GoOptions(size=size), 0)
    for move in moves.split():
        go.apply(go.to_act[0], move)
    [seat] = go.to_act
    return _turn("go", seat, go.view(seat), go.legal_actions(seat), size=size, komi=komi, **control)


def in_a_match(turn, own, other=None, moves_to_go=None):
    """The turn as it is put when each seat has its own control, which is a `SeatClock`'s fields."""
    usual = {"base_ms": 0, "increment_ms": 0, "moves": 0, "move_ms": 0}
    controls = [usual | (own if seat == turn.seat or other is None else other) for seat in (0, 1)]
    options = turn.options | {"clock_s": 900, "increment_s": 10}
    state = {
        "view": turn.view,
        "legal": turn.legal,
        "time_ms": min(filter(None, (own.get("base_ms"), own.get("move_ms")))),
        "clocks_ms": [control["base_ms"] or None for control in controls],
        "increments_ms": [control["increment_ms"] for control in controls],
        "moves_to_go": moves_to_go or own.get("moves"),
    }
    return Table.from_event({**vars(turn), "options": options, "time_controls": controls}).turn(state)


def _turn(kind, seat, view, legal, spent_s=0, **options):
    """As the hall puts it, with both clocks full at the start of the turn."""
    clock_s, limit_s = options.get("clock_s"), options.get("move_timeout_s")
    state = {"view": view, "legal": legal, "clocks_ms": [clock_s * 1000] * 2 if clock_s else None}
    if times_s := [time_s for time_s in (clock_s, limit_s) if time_s]:
        state["time_ms"] = (min(times_s) - spent_s) * 1000
    return Table(1, kind, seat, ["ann", "bob"], options).turn(state)
