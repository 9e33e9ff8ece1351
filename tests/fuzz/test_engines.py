"""What the bridge makes of a chess engine that says anything. The process is a script, so nothing is started."""

import asyncio
from collections import deque
from unittest.mock import Mock, patch

import chess
from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients.bots import Resign, Table
from gamehall_clients.engines import PROTOCOLS
from gamehall_clients.engines.bridge import Bridge
from gamehall_clients.engines.process import Process
from gamehall_proto.names import is_plain
from tests.fuzz.inputs import among, cuts, mostly, pieces, spoilt
from tests.fuzz.messages import ACTIONS

_FEN = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"
_TURNS_TO_SETTLE = 10
_ANSWERS = {
    b"uci": b"option name Wild type check default true\nuciok\n",
    b"isready": b"readyok\n",
    b"protover": b'feature ping=1 option="Wild -check 1" done=1\n',
}
_UCI_REMARKS = among(
    *(b"id name Fish", b"uciok", b"readyok", b"info depth 3 score cp 10 pv a1a2", b"bestmove (none)"),
    *(b"bestmove e2e4", b"bestmove a1a2 ponder a1a1", b"option name Hash type spin default 1 min 1 max 9"),
    *(b"option name Ponder type spin default 1 min 1", b"option name Style type combo default a var a var b"),
)
_XBOARD_REMARKS = among(
    *(b"feature done=0", b"feature setboard=1 usermove=1", b'feature myname="Max" egt=syzygy memory=1'),
    *(b'feature option="Depth -spin 1 1 9"', b"move e2e4", b"Hint: a8a7", b"3 10 0 99 a1a2", b"# thinking"),
    *(b"resign", b"offer draw", b"1-0 {Black resigns}", b"Error (unknown command): go", b"Illegal move: a2a3"),
)
_moves = mostly(among("a1a2", "e1g1", "e1h1", "b7a8q"), ACTIONS["chess"])


def chatter(remarks):
    """What the engine says ahead of each of its answers."""
    lines = st.lists((remarks | spoilt(remarks)).map(lambda line: line + b"\n"), min_size=1, max_size=2).map(b"".join)
    return st.lists(st.just(b"") | lines, min_size=4, max_size=4)


class Script:
    """Stands for the process and its pipes. It ends when it is killed, or has nothing more to say."""

    def __init__(self, move_line, remarks, places):
        self._answers = _ANSWERS | {b"go": move_line.encode() + b"\n"}
        self._remarks, self._places = iter(remarks), places
        self._unsaid = deque()

    async def start(self, make_process, *_command, **_options):
        process, transport = make_process(), Mock(get_returncode=lambda: 0)
        transport.get_pipe_transport.return_value.write = self._hear
        process.connection_made(transport)
        self._life = asyncio.create_task(self._live(process))
        return transport, process

    def kill(self):
        self._unsaid.clear()

    def _hear(self, line):
        command = line.split()[0]
        if answer := line.replace(b"ping", b"pong") if command == b"ping" else self._answers.get(command):
            self._unsaid += pieces(next(self._remarks, b"") + answer, self._places)

    async def _live(self, process):
        loop = asyncio.get_running_loop()
        while True:
            for _ in range(_TURNS_TO_SETTLE):
                await asyncio.sleep(0)
            if not self._unsaid:
                break
            loop.call_soon(process.pipe_data_received, 1, self._unsaid.popleft())
        loop.call_soon(process.process_exited)
        loop.call_soon(process.connection_lost, None)


def check(protocol, script):
    """The move, or the reason for giving up."""
    table = Table(1, "chess", 0, ["ann", "bob"], {"fen": _FEN})

    async def ask():
        asyncio.get_running_loop().subprocess_exec = script.start
        try:
            async with Bridge(PROTOCOLS[protocol], [], {"wild": "off"}).bot.sit(table) as decide:
                return await decide(table.turn({"view": {"moves": ""}}))
        finally:
            assert all(timer.cancelled() for timer in asyncio.get_running_loop()._scheduled)

    try:
        with patch.object(Process, "kill", script.kill):
            action = asyncio.run(ask())
    except Resign as reason:
        assert is_plain(str(reason))
        return str(reason)
    assert action in [move.uci() for move in chess.Board(_FEN).legal_moves]
    return action


def test_a_script_that_keeps_to_its_protocol_is_heard_to_the_end():
    assert check("uci", Script("bestmove e1h1", [], [3])) == check("xboard", Script("move O-O", [], [3])) == "e1g1"


@given(_moves, chatter(_UCI_REMARKS), cuts)
@example("a1a2", [b"", b"", b"bestmove e2e4\n"], [])
@example("a1a2 ponder a1a1", [], [])
@example("a1a2", [b"option name Hash type spin default 1 min x\n"], [])
def test_a_uci_engine_gives_a_legal_move_or_loses_with_a_plain_reason(move, remarks, places):
    check("uci", Script(f"bestmove {move}", remarks, places))


@given(_moves, chatter(_XBOARD_REMARKS), cuts)
@example("a1a2", [b"feature myname=Bob's\n"], [])
@example("a1a2", [b'feature option="Depth -spin"\n'], [])
@example("a1a2", [b"Error (\x1b[2J): xboard\n"], [])
@example("a1h8", [b"", b"", b"move a1h8\nIllegal move: a1h8\n"], [])
def test_an_xboard_engine_gives_a_legal_move_or_loses_with_a_plain_reason(move, remarks, places):
    check("xboard", Script(f"move {move}", remarks, places))
