"""What the bridge says to an engine in each protocol, and what it forgives."""

import asyncio

import pytest

from gamehall_clients import ClientError
from gamehall_clients.programs.engines import pool, time_left, xboard
from gamehall_clients.sdk.bots import Forfeit, Resign, answer_of
from tests.clients.programs.scripted import Scripted, chess_turn, game, go_turn

CASTLING = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"
UCI_OPTIONS = """option name Effort type spin default 50 min 1 max 20
option name Hash  Size type spin default 1 min 1 max 64
option name Broken type spin default x min
option name Ponder type check default true
option name Style type combo default Solid var Solid var All In
option name Clear Hash type button
option name Book type string default
uciok"""
UCI_960 = "option name UCI_Chess960 type check default false\nuciok"
XBOARD_960 = 'feature ping=1 setboard=1 variants="normal, fischerandom" done=1'
CASTLING_960 = "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w KQkq - 0 1"
XBOARD_OPTIONS = """feature option="Resign Threshold -spin 800 200 1200" option="Odd (0-50) -check 0" option="nonsense"
feature memory=1 option="Rules -combo *one /// number two" highlight=1 myname="Bob's done=1"""


@pytest.fixture(autouse=True)
def time_stands_still(monkeypatch):
    monkeypatch.setattr(time_left, "monotonic", lambda: 0)


@pytest.mark.parametrize(
    ("control", "uci", "xboard", "gtp"),
    [
        (
            {"clock_s": 90, "increment_s": 0.5},
            "wtime 90000 btime 89900 winc 500 binc 500",
            "level 0 1:30 0.5, time 8990, otim 9000",
            "90 0 0, white 89 0",
        ),
        ({"move_timeout_s": 6}, "movetime 5900", "st 5, time 590, otim 590", "0 5 1, white 5 1"),
        ({"move_timeout_s": 0.5}, "movetime 400", "level 1 0:01 0, time 40, otim 40", "0 1 1, white 1 1"),
        (
            {"clock_s": 900, "move_timeout_s": 6},
            "wtime 900000 btime 899900 movetime 5900",
            "st 5, time 590, otim 590",
            "0 5 1, white 5 1",
        ),
        (
            {"clock_s": 90.1, "move_timeout_s": 10},
            "wtime 90100 btime 90000 movetime 3000",
            "st 3, time 300, otim 300",
            "0 3 1, white 3 1",
        ),
        (
            {"clock_s": 10, "move_timeout_s": 60},
            "wtime 10000 btime 9900",
            "level 0 0:10 0, time 990, otim 1000",
            "10 0 0, white 9 0",
        ),
        (
            {"clock_s": 60, "spent_s": 20},
            "wtime 60000 btime 39900",
            "level 0 1 0, time 3990, otim 6000",
            "60 0 0, white 39 0",
        ),
        ({}, "movetime 1000", "st 1, time 100, otim 100", "0 1 0"),
    ],
    ids=["increment", "move", "short move", "tight limit", "share", "idle limit", "resumed", "none"],
)
def test_an_engine_is_told_its_time_in_the_form_for_the_control(control, uci, xboard, gtp):
    (engine := Scripted("uci")).play(chess_turn(**control))
    assert engine.said("go") == [f"go {uci}"]
    (engine := Scripted("xboard")).play(chess_turn(**control))
    assert ", ".join(engine.said("level", "st", "time", "otim")) == xboard
    (engine := Scripted("gtp")).play(go_turn("1-1", **control))
    assert ", ".join(line.split(" ", 1)[1] for line in engine.said("time_settings", "time_left")) == gtp


@pytest.mark.parametrize(("protocol", "move_now", "move"), [("uci", "stop", "bestmove e5"), ("xboard", "?", "move e5")])
def test_an_engine_that_goes_by_its_clock_is_interrupted_at_the_limit_on_a_move(protocol, move_now, move):
    engine = Scripted(protocol, **{"go": "", move_now: move})
    assert engine.play(chess_turn(clock_s=0.3, move_timeout_s=0.1)) == ["e7e5"]
    assert "movetime" not in engine.said("go")[0] and not engine.said("st")


@pytest.mark.parametrize(("protocol", "word"), [("uci", "bestmove"), ("xboard", "move"), ("xboard", "12. ...")])
@pytest.mark.parametrize(
    ("move", "forms"),
    [
        ("e1g1", ["e1g1", "E1G1", "e1h1", "O-O", "0-0", "o-o", "e1-g1 ponder e8c8", "1. O-O", "1.O-O!"]),
        ("b7a8q", ["b7a8Q", "b7a8", "b7xa8=Q+", "bxa8Q", "BXA8=Q"]),
        ("a1a8", ["Rxa8+", "Ra1xa8", "rxa8", "a1:a8", "a1xa8"]),
    ],
)
def test_a_move_is_taken_in_any_usual_form(protocol, word, move, forms):
    for form in forms:
        assert Scripted(protocol, go=f"{word} {form}").play(chess_turn("", CASTLING)) == [move], form


def test_uci_options_are_set_whatever_their_case_and_the_slips_in_others():
    engine = Scripted("uci", uci=b"Se\xf1or 2.0\r\n" + UCI_OPTIONS.encode())
    options = {"effort": "50", "hash size": "64", "Style": "all in", "Clear Hash": "", "Book": "a\nquit"}
    assert engine.play(chess_turn(), options=options) == ["e7e5"]
    assert [line.removeprefix("setoption name ") for line in engine.said("setoption")] == [
        *("Ponder value false", "Effort value 50", "Hash Size value 64"),
        *("Style value All In", "Clear Hash", "Book value a quit"),
    ]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("Hash Size", "65", "takes 1 to 64"), ("Style", "x", "Solid or All In"), ("Ponder", "2", "true or false")],
)
def test_a_value_that_an_option_cannot_take_is_named(name, value, cause):
    with pytest.raises(ClientError, match=cause):
        Scripted("uci", uci=UCI_OPTIONS).play(chess_turn(), options={name: value})


def test_xboard_features_are_answered_and_options_set():
    engine = Scripted("xboard", protover=f"{XBOARD_OPTIONS}\nfeature done=1")
    options = {"resign threshold": "500", "Odd (0-50)": "true", "Rules": "one", "memory": "64"}
    assert engine.play(chess_turn(), options=options) == ["e7e5"]
    assert engine.said("option", "memory") == [
        *("option Resign Threshold=500", "option Odd (0-50)=1", "option Rules=one", "memory 64")
    ]
    assert engine.said("rejected") == ["rejected option", "rejected highlight"]


@pytest.mark.parametrize(
    "answers",
    [
        {"protover": b'Hello\nfeature myname="Se\xf1or" ping=1 done=1'},
        {"protover": "feature ping=0 time=0 done=1", "ping": "move a1a1", "time": "move a1a1"},
        {"protover": "feature ping=1"},
        {"protover": "Illegal move: protover 2"},
        {"protover": ""},
        {"protover": "", "new": ["feature done=0\nfeature ping=1 done=1", ""], "go": ["", "move e7e5"]},
        {"ping": "Error (unknown command): ping"},
        {None: lambda line: "" if line == "e2e4" else f"Error (unknown command): {line}"},
        {"easy": "Illegal move: easy", "post": "Illegal move (no matching move)post"},
        {"e2e4": "1. ... e2e4", "go": "# move a1a1\n3 10 0 99 e7e6\noffer draw\n1/2-1/2 {claim}\nmove e7e5"},
    ],
    ids=["latin-1", "declined", "no done", "version 1", "silent", "late", "no ping", "errors", "old errors", "chatter"],
)
def test_an_xboard_engine_plays_in_spite_of(answers, monkeypatch):
    monkeypatch.setattr(xboard, "FIRST_FEATURE_S", 0.01)
    monkeypatch.setattr(xboard, "NEXT_FEATURE_S", 0.01)
    engine = Scripted("xboard")
    engine._answers |= answers
    assert engine.play(chess_turn(clock_s=60)) == ["e7e5"]


def test_an_xboard_engine_gets_each_move_once_in_the_form_that_it_asks_for():
    engine = Scripted("xboard", protover="feature ping=1 san=1 usermove=1 done=1", go=["move e5", "move Nc6"])
    assert engine.play(chess_turn("e2e4"), chess_turn("e2e4 e7e5 g1f3")) == ["e7e5", "b8c6"]
    assert engine.said("usermove") == ["usermove e4", "usermove Nf3"]


def test_an_xboard_engine_that_lacks_st_gets_a_control_of_one_move():
    (engine := Scripted("xboard", st="Error (unknown command): st")).play(chess_turn(move_timeout_s=6))
    assert engine.said("level") == ["level 1 0:06 0"]


@pytest.mark.parametrize(
    ("answers", "error", "reason"),
    [
        ({"go": "resign"}, Resign, "gave up"),
        ({"go": "1-0 {Black resigns}"}, Resign, "gave up"),
        ({"go": "0-1 {Black mates}"}, Forfeit, "claimed a result that the rules do not give"),
        ({"e2e4": "Illegal move (in check): e2e4"}, Forfeit, "refused the legal move e2e4"),
    ],
)
def test_an_xboard_engine_that_will_not_go_on_loses_with_the_reason(answers, error, reason, monkeypatch):
    monkeypatch.setattr(xboard, "CLAIM_S", 0.01)
    with pytest.raises(Resign, match=reason) as raised:
        Scripted("xboard", **answers).play(chess_turn())
    assert raised.type is error


def test_an_xboard_engine_without_ping_gets_the_time_that_it_takes_over_a_new_game(monkeypatch):
    waits = []

    async def wait(time_s):
        waits.append(time_s)

    monkeypatch.setattr(xboard, "monotonic", iter([100, 103.5]).__next__)
    monkeypatch.setattr(xboard.asyncio, "sleep", wait)
    assert Scripted("xboard", protover="feature done=1").play(chess_turn()) == ["e7e5"]
    assert waits == [3.5]


def test_a_gtp_banner_and_refusals_of_optional_commands_do_no_harm():
    banner = b"Pebble \xa9\n=========\n= Pebble 0.3 =\n\n= 2\n"
    engine = Scripted("gtp", protocol_version=banner, time_settings="? no\n", time_left="? no\n", komi="?\n")
    assert engine.play(go_turn(clock_s=60)) == ["4-6"]
    assert Scripted("gtp", known_command="? unknown command\n").play(go_turn(clock_s=60)) == ["4-6"]


@pytest.mark.parametrize("undo", ["=\n", "? cannot undo\n"])
def test_a_go_engine_that_would_pass_is_asked_to_clean_up_for_the_rest_of_the_game(undo):
    engine = Scripted("gtp", genmove="= pass\n", undo=undo, **{"kgs-genmove_cleanup": ["= A1\n", "= pass\n"]})
    assert engine.play(go_turn("1-1"), go_turn("1-1 1-9 pass")) == ["1-9", "pass"]
    assert len(engine.said("genmove")) == 1
    assert engine.said("play") == ["play black A9"] * (1 if undo == "=\n" else 2) + ["play black PASS"]


def test_a_go_engine_that_refuses_a_move_by_its_own_ko_rule_is_given_the_position():
    engine = Scripted("gtp", play=["=\n", "=\n", "? illegal move\n", "=\n"])
    assert engine.play(go_turn("1-1 2-1 3-1")) == ["4-6"]
    assert engine.said("play", "clear_board")[-4:] == ["clear_board", "play black A9", "play white B9", "play black C9"]


def test_a_uci_engine_is_switched_to_chess960_and_back_as_its_games_need():
    async def play():
        async with engine.bridge({"uci_chess960": "true"}) as bridge:
            return [await game(bridge, turn) for turn in (chess_turn(), shuffled, shuffled, chess_turn())]

    shuffled = chess_turn("f1g1", CASTLING_960, chess960=True)
    engine = Scripted("uci", uci=UCI_960, go=["bestmove e7e5", "bestmove f8b8", "bestmove O-O", "bestmove e7e5"])
    assert asyncio.run(play()) == [["e7e5"], ["f8b8"], ["f8g8"], ["e7e5"]]
    assert [line.split()[-1] for line in engine.said("setoption")] == ["true", "false", "true", "false"]
    assert engine.said("position")[1].endswith(" w GBgb - 0 1 moves f1g1")


def test_an_xboard_engine_castles_in_chess960_by_name():
    engine = Scripted("xboard", protover=XBOARD_960, go="move O-O-O")
    assert engine.play(chess_turn("f1g1", CASTLING_960, chess960=True)) == ["f8b8"]
    assert [line.split()[0] for line in engine.said("variant", "setboard", "O-O")] == ["variant", "setboard", "O-O"]


def test_an_xboard_engine_starts_afresh_if_its_last_move_was_not_played():
    engine = Scripted("xboard", go=["move e7e5", "move d7d6"])
    assert engine.play(chess_turn("e2e4"), chess_turn("e2e4 c7c5 g1f3")) == ["e7e5", "d7d6"]
    assert engine.said("new", "e2e4", "c7c5", "g1f3") == ["new", "e2e4", "new", "e2e4", "c7c5", "g1f3"]


def test_what_a_uci_engine_says_after_its_move_is_not_taken_for_its_next():
    engine = Scripted("uci", go=["bestmove e7e5\ninfo depth 9 score cp 9\nbestmove a7a6", "bestmove b8c6"])
    assert engine.play(chess_turn(), chess_turn("e2e4 e7e5 g1f3"), asking=answer_of) == ["e7e5", "b8c6"]


def test_a_uci_engine_may_write_more_in_its_turn_than_it_may_unasked():
    async def play():
        async with engine.bridge() as bridge:
            playing = asyncio.create_task(game(bridge, chess_turn()))
            while not engine.said("go"):
                await asyncio.sleep(0)
            for line in [b"info string " + b"x" * 60_000] * 100 + [b"BESTMOVE e7e5"]:
                engine.runs[0].say(line + b"\n")
                await asyncio.sleep(0)
            return await playing

    engine = Scripted("uci", go="")
    assert asyncio.run(play()) == ["e7e5"]


def limits_of(engine):
    async def start():
        async with engine.bridge() as started:
            return started.only

    return asyncio.run(start())


def test_an_engine_states_the_games_that_it_cannot_be_told_of():
    assert limits_of(Scripted("uci")) == limits_of(Scripted("xboard")) == {"chess960": [False]}
    assert limits_of(Scripted("uci", uci=UCI_960)) == limits_of(Scripted("xboard", protover=XBOARD_960)) == {}
    assert limits_of(Scripted("gtp")) == {}
    assert set(limits_of(Scripted("xboard", protover="feature done=1"))) == {
        "lost_castling_rights",
        "en_passant_square",
        "chess960",
    }
    engine = Scripted("gtp", boardsize=lambda line: "=\n" if line[-2:] in ("13", "19") else "? unacceptable size\n")
    assert limits_of(engine) == {"size": [13, 19]}
    assert engine.play(go_turn(size=13)) == ["4-10"]


def test_a_go_engine_that_crashes_on_some_size_still_plays():
    engine = Scripted("gtp", boardsize=lambda line: engine.exit() if line == "boardsize 2" else "=\n")
    assert engine.play(go_turn()) == ["4-6"]


def turn_for(protocol):
    return go_turn() if protocol == "gtp" else chess_turn()


@pytest.mark.parametrize(("protocol", "new_game"), [("uci", "ucinewgame"), ("xboard", "new"), ("gtp", "clear_board")])
@pytest.mark.parametrize(("restart", "starts"), [(False, 1), (True, 3)])
def test_an_engine_is_kept_between_games_unless_asked(protocol, new_game, restart, starts):
    async def play():
        async with engine.bridge(restart=restart) as started:
            for _ in range(3):
                await game(started, turn_for(protocol))

    engine = Scripted(protocol)
    asyncio.run(play())
    assert (engine.starts, len(engine.said(new_game)), len(engine.said("quit"))) == (starts, 3, starts)


@pytest.mark.parametrize(
    ("protocol", "answers", "starts"),
    [
        ("uci", {"go": ["", "bestmove e7e5"], "stop": "bestmove a7a6"}, 1),
        ("uci", {"go": ["", "bestmove e7e5"]}, 2),
        ("xboard", {"go": ["", "move e7e5"], "?": "move a7a6"}, 1),
        ("xboard", {"go": ["move e2e4", "", "move e7e5"], "protover": "feature done=1"}, 2),
        ("gtp", {"genmove": ["", "= D4\n"]}, 2),
    ],
)
def test_an_engine_whose_game_ends_as_it_thinks_is_stopped_or_replaced(protocol, answers, starts, monkeypatch):
    async def play():
        async with engine.bridge() as started:
            engine.heard.clear()
            first = asyncio.create_task(game(started, turn_for(protocol)))
            while not engine.said("go", "genmove"):
                await asyncio.sleep(0)
            first.cancel()
            await asyncio.wait([first])
            return await game(started, turn_for(protocol))

    monkeypatch.setattr(pool, "STOP_S", 0.01 if starts > 1 else 30)
    engine = Scripted(protocol, **answers)
    assert asyncio.run(play()) == ["4-6" if protocol == "gtp" else "e7e5"]
    assert engine.starts == starts


def test_an_engine_is_replaced_after_a_fault_or_if_it_dies_while_it_waits():
    async def play():
        async with engine.bridge() as started:
            with pytest.raises(Forfeit, match="illegal move"):
                await game(started, chess_turn())
            await started.bot.prepare()
            assert engine.starts == 2
            engine.exit()
            await asyncio.sleep(0)
            return await game(started, chess_turn())

    engine = Scripted("uci", go=["bestmove a1a8", "bestmove e7e5"])
    assert (asyncio.run(play()), engine.starts) == (["e7e5"], 3)


def test_each_waiting_client_has_an_engine_ready():
    async def play():
        async with engine.bridge() as started:
            await asyncio.gather(*(started.bot.prepare() for _ in range(3)))
            assert engine.starts == 3
            async with started.bot.sit(turn) as first, started.bot.sit(turn) as second:
                return await asyncio.gather(first(turn), second(turn))

    engine, turn = Scripted("uci"), chess_turn()
    assert (asyncio.run(play()), engine.starts, len(engine.said("quit"))) == (["e7e5"] * 2, 3, 3)
