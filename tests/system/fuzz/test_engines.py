"""What the bridge makes of an engine that says anything. The process is a script, so nothing is started."""

import asyncio

import chess
from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients import ClientError
from gamehall_clients.sdk.bots import Resign, answer_of
from gamehall_clients.sdk.notes import Noted, action_of
from gamehall_proto.names import is_plain
from gamehall_proto.notes import MoveNote
from tests.clients.programs.scripted import USUAL, Scripted, chess_turn, game, go_turn
from tests.system.fuzz.inputs import among, cuts, mostly, pieces, spoilt
from tests.system.fuzz.messages import ACTIONS

_FEN = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"
_TURNS_TO_SETTLE = 300
_UCI_REMARKS = among(
    *(b"id name Fish", b"uciok", b"readyok", b"info depth 3 score cp 10 pv a1a2", b"bestmove (none)"),
    *(b"info depth 99999 multipv 1 score mate -3 lowerbound", b"info score cp 9999999999 string depth 1"),
    *(b"bestmove e2e4", b"bestmove a1a2 ponder a1a1", b"option name Wild type spin default 1 min 1 max 9"),
    *(b"option name Ponder type spin default true min 1", b"option name Style type combo default a var a var b"),
)
_XBOARD_REMARKS = among(
    *(b"feature done=0", b"feature setboard=1 usermove=1", b'feature myname="Max" egt=syzygy memory=1 san=1'),
    *(b'feature option="Depth -spin 1 1 9"', b"move e2e4", b"Hint: a8a7", b"3 10 0 99 a1a2", b"1. ... a1a2"),
    *(b"99999. -100002 0.1 9 4 0\ta1a2?", b"3 9999999999 0 99", b'feature variants="normal,fischerandom"'),
    *(b"resign", b"offer draw", b"1-0 {Black resigns}", b"Error (unknown command): ping", b"Illegal move: a2a3"),
)
_GTP_REMARKS = among(b"= 2\n", b"= true\r\n\r", b"=\n", b"= a1\n", b"= resign\n", b"? no\n", b"hi", b"=====")
_moves = mostly(among("a1a2", "e1g1", "e1h1", "b7a8q"), ACTIONS["chess"])


def chatter(remarks):
    """What the engine says ahead of each of its answers."""
    lines = st.lists((remarks | spoilt(remarks)).map(lambda line: line + b"\n"), min_size=1, max_size=2).map(b"".join)
    return st.lists(st.just(b"") | lines, min_size=6, max_size=6)


def check(protocol, answers, remarks, places):
    """The action, or the reason for giving up. The engine exits whenever the bridge waits for it in vain."""
    remarks, is_go = iter(remarks), protocol == "gtp"
    turn = go_turn("2-2", 2, clock_s=9) if is_go else chess_turn("", _FEN, clock_s=9)

    def after_a_remark(answer):
        return lambda line: next(remarks, b"") + (answer(line) if callable(answer) else answer).encode()

    engine = Scripted(protocol, lambda data: pieces(data, places))
    engine._answers = {word: after_a_remark(answer) for word, answer in (USUAL[protocol] | answers).items()}

    async def play():
        async with engine.bridge({"wild": "off"}) as bridge:
            return await game(bridge, turn, asking=answer_of)

    async def ask():
        playing = asyncio.create_task(play())
        while not playing.done():
            for _ in range(_TURNS_TO_SETTLE):
                await asyncio.sleep(0)
            engine.exit()
        return playing.result()

    try:
        [answer] = asyncio.run(ask())
    except (Resign, ClientError) as reason:
        assert is_plain(str(reason))
        return str(reason)
    if isinstance(answer, Noted):
        MoveNote(**answer.note())
    action = action_of(answer)
    assert action in (turn.legal if is_go else [move.uci() for move in chess.Board(_FEN).legal_moves])
    return action


def uci(move, remarks, places):
    answers = {"uci": "option name Wild type check default true\nuciok", "go": f"bestmove {move}"}
    return check("uci", answers, remarks, places)


def xboard(move, remarks, places):
    answers = {"protover": 'feature ping=1 option="Wild -check 1" done=1', "go": f"move {move}"}
    return check("xboard", answers, remarks, places)


def test_a_script_that_keeps_to_its_protocol_is_heard_to_the_end():
    assert uci("e1h1", [], [3]) == xboard("O-O", [], [3]) == "e1g1"
    assert check("gtp", {"genmove": "= a1\n"}, [], [3]) == "1-2"


@given(_moves, chatter(_UCI_REMARKS), cuts)
@example("a1a2", [b"", b"", b"bestmove e2e4\n"], [])
@example("a1a2", [b"option name Hash type spin default 1 min x\n"], [])
def test_a_uci_engine_gives_a_legal_move_or_loses_with_a_plain_reason(move, remarks, places):
    uci(move, remarks, places)


@given(_moves, chatter(_XBOARD_REMARKS), cuts)
@example("a1a2", [b'feature option="Depth -spin"\n'], [])
@example("a1a2", [b"Error (\x1b[2J): xboard\n"], [])
@example("a1h8", [b"", b"", b"move a1h8\nIllegal move: a1h8\n"], [])
def test_an_xboard_engine_gives_a_legal_move_or_loses_with_a_plain_reason(move, remarks, places):
    xboard(move, remarks, places)


@given(among("a1", "pass", "B1", "resign", "\x1b[2J", ""), st.integers(0, 28), chatter(_GTP_REMARKS), cuts)
@example("a1", 1, [b"? \x1b[2J\n\n"], [])
def test_a_gtp_engine_gives_a_legal_move_or_loses_with_a_plain_reason(move, quiet, remarks, places):
    check("gtp", {"genmove": f"= {move}\n"}, [b""] * quiet + remarks, places)
