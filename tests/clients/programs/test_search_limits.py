"""What a program is told of a match's limits, and of each seat's own clock."""

import asyncio
import json
from pathlib import Path

import pytest

from gamehall_clients import ClientError
from gamehall_clients.programs.bridges import bridge_for, why_unfit
from gamehall_clients.programs.engines import time_left
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.stdio.turns import encode_turn, within
from gamehall_clients.sdk.bots import answer_of
from gamehall_proto.match.terms import SearchLimits, TimeControl
from tests.clients.programs.scripted import Scripted, chess_turn, game, go_turn, in_a_match, real_bridge
from tests.support.halls import require_program

AGAINST_HANGS = {"move_ms": 600_000}
BLITZ = {"base_ms": 10_000, "increment_ms": 100}
FORTY_MOVES = {"base_ms": 60_000, "moves": 40}


@pytest.fixture(autouse=True)
def time_stands_still(monkeypatch):
    monkeypatch.setattr(time_left, "monotonic", lambda: 0)


@pytest.mark.parametrize(
    ("limits", "own", "other", "uci", "xboard"),
    [
        ({"depth": 6}, AGAINST_HANGS, BLITZ, "depth 6", "sd 6, st 599, time 59990, otim 59990"),
        ({"nodes": 500, "depth": 6}, AGAINST_HANGS, None, "depth 6 nodes 500", None),
        ({"movetime_s": 0.05}, {"move_ms": 100}, None, "movetime 50", "level 1 0:01 0, time 5, otim 5"),
        (
            {"movetime_s": 2, "depth": 6},
            {"move_ms": 2050},
            None,
            "depth 6 movetime 2000",
            "sd 6, st 2, time 200, otim 200",
        ),
        ({"movetime_s": 1.5}, {"move_ms": 2000}, None, "movetime 1500", "level 1 0:02 0, time 150, otim 150"),
        (
            {"movetime_s": 2},
            {"base_ms": 1100, "move_ms": 2500},
            None,
            "wtime 1100 btime 1000 movetime 1000",
            "st 1, time 100, otim 100",
        ),
        (
            {"depth": 6},
            BLITZ,
            {"base_ms": 5000},
            "wtime 5000 btime 9900 winc 0 binc 100 depth 6",
            "sd 6, level 0 0:10 0.1, time 990, otim 500",
        ),
        ({}, BLITZ, AGAINST_HANGS, "btime 9900 winc 0 binc 100", "level 0 0:10 0.1, time 990, otim 990"),
        ({}, FORTY_MOVES, None, "wtime 60000 btime 59900 movestogo 40", "level 40 1 0, time 5990, otim 6000"),
    ],
    ids=["depth", "nodes", "short move", "move", "odd move", "move and clock", "odds", "lone clock", "moves to go"],
)
def test_a_chess_engine_is_told_its_limits(limits, own, other, uci, xboard):
    turn = in_a_match(chess_turn(), own, other)
    (engine := Scripted("uci")).play(turn, **limits)
    assert engine.said("go") == [f"go {uci}"]
    if xboard:
        (engine := Scripted("xboard")).play(turn, **limits)
        assert ", ".join(engine.said("sd", "level", "st", "time", "otim")) == xboard


@pytest.mark.parametrize(
    ("clock_ms", "increment_ms", "moves_to_go", "told_ms"),
    [
        (1000, 10, 0, 1000),
        (360, 10, 0, 310),
        (250, 10, 0, 150),
        (60, 10, 0, 12),
        (900, 1000, 0, 800),
        (9000, 0, 2, 8900),
    ],
)
def test_a_matchs_engine_is_told_its_whole_clock_unless_one_move_could_use_it_up(
    clock_ms, increment_ms, moves_to_go, told_ms
):
    turn = in_a_match(chess_turn(), {"base_ms": clock_ms, "increment_ms": increment_ms}, moves_to_go=moves_to_go)
    (engine := Scripted("uci")).play(turn, time_control=TimeControl(base_s=10))
    assert engine.said("go")[0].split()[3:5] == ["btime", str(told_ms)]


@pytest.mark.parametrize(
    ("limits", "own", "told"),
    [
        ({"movetime_s": 2}, {"move_ms": 2050}, "0 2 1, white 2 1"),
        ({}, BLITZ, "10 0 0, white 9 0"),
        ({}, FORTY_MOVES, "0 60 40, white 59 40"),
    ],
)
def test_a_go_engine_is_told_its_own_time(limits, own, told):
    (engine := Scripted("gtp")).play(in_a_match(go_turn("1-1"), own, AGAINST_HANGS), **limits)
    assert ", ".join(line.split(" ", 1)[1] for line in engine.said("time_settings", "time_left")) == told


@pytest.mark.parametrize(
    ("opening", "levels"), [("e2e4", ["level 2 1 0"]), ("a2a3 a7a6 e2e4", ["level 3 1 0", "level 5 1 0"])]
)
def test_an_xboard_engines_control_ends_with_the_halls_whatever_the_opening(opening, levels):
    engine = Scripted("xboard", go=["move e7e5", "move b8c6", "move g8f6"])
    turns = [
        in_a_match(chess_turn(opening + moves), {"base_ms": 60_000, "moves": 2}, moves_to_go=moves_to_go)
        for moves, moves_to_go in [("", 2), (" e7e5 g1f3", 1), (" e7e5 g1f3 b8c6 b1c3", 2)]
    ]
    engine.play(*turns, time_control=TimeControl(moves=2, base_s=60))
    assert engine.said("level") == levels


def test_an_xboard_engine_that_refuses_a_depth_cannot_play():
    with pytest.raises(ClientError, match="refused the command sd"):
        Scripted("xboard", sd="Error (unknown command): sd").play(chess_turn(), depth=3)


def test_a_stdio_program_reads_its_own_control_and_a_fixed_time_without_the_margin():
    told = json.loads(encode_turn(in_a_match(chess_turn(), FORTY_MOVES, AGAINST_HANGS)))
    assert (told["clocks_ms"], told["increments_ms"], told["moves_to_go"]) == ([None, 60_000], [0, 0], 40)
    assert (told["options"]["clock_s"], told["options"]["increment_s"]) == (60, 0)
    assert within(in_a_match(chess_turn(), {"move_ms": 600}), 0.1).time_ms == 100
    assert not {"increments_ms", "moves_to_go"} & json.loads(encode_turn(chess_turn())).keys()


@pytest.mark.parametrize(
    ("protocol", "options", "limits", "cause"),
    [
        ("stdio", {"Hash": "1"}, {}, "stdio has no way to set an option, such as 'Hash'"),
        ("stdio", {}, {"depth": 1}, "stdio has no way to limit the depth"),
        ("gtp", {}, {"depth": 1}, "GTP has no way to limit the depth"),
        ("xboard", {}, {"nodes": 1}, "XBoard has no way to limit the nodes"),
        ("gtp", {"level": "1"}, {"movetime_s": 0.9}, "GTP cannot state less than 1 s"),
    ],
)
def test_what_a_protocol_cannot_pass_on_is_refused_before_anything_starts(protocol, options, limits, cause):
    program = Program("ann", protocol, ("absent",), Path())
    with pytest.raises(ClientError, match=f"ann: {cause}"):
        bridge_for(program, Plain(), Log(), options=options, search=SearchLimits(**limits))
    assert not why_unfit(protocol, {}, SearchLimits(movetime_s=1, time_control=TimeControl(moves=40, base_s=1)))
    assert not why_unfit("uci", options, SearchLimits(**limits))


@pytest.mark.parametrize(("name", "protocol"), [("stockfish", "uci"), ("fairymax", "xboard")])
def test_a_real_engine_stops_at_its_depth(name, protocol):
    async def ask():
        async with real_bridge(protocol, [require_program(name)], depth=3) as bridge:
            return await game(bridge, in_a_match(chess_turn("f2f3 e7e5 g2g4"), AGAINST_HANGS), asking=answer_of)

    [answer] = asyncio.run(ask())
    assert (answer.action, answer.note()) == ("d8h4", {"mate": 1, "depth": 3})
