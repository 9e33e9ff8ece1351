"""How the bridge treats an engine's run: its core, its limits and its reports."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from gamehall_clients.programs.engines import bridge as engine_bridge
from gamehall_clients.programs.engines import pool
from gamehall_clients.sdk.bots import Forfeit, Result
from gamehall_clients.sdk.seat import GameOver
from gamehall_proto.runs import RunReport
from tests.clients.programs.scripted import Scripted, chess_turn, game, go_turn

LIMIT = "used more than 1,024 MB of memory"


@asynccontextmanager
async def reporting(engine):
    async with engine.bridge() as bridge:
        reports = []
        bridge.on_report = lambda table, report: reports.append(report)
        yield bridge, reports


async def until(condition):
    while not condition():
        await asyncio.sleep(0)


def test_an_engine_rests_unless_a_game_is_coming():
    async def play():
        async with engine.bridge() as bridge:
            [run] = engine.runs
            for core in (3, 5):
                assert run.is_resting
                await bridge.get_ready(core)
                await bridge.get_ready(core)
                assert (run.core, run.is_resting) == (core, False)
                async with bridge.sit(chess_turn()) as decide:
                    assert await decide(chess_turn()) == "e7e5"
                await bridge.rest()

    engine = Scripted("uci")
    asyncio.run(play())
    assert engine.starts == 1


def test_an_engine_that_is_getting_ready_rests_only_once_it_is():
    async def play():
        async with engine.bridge() as bridge:
            await game(bridge, chess_turn())
            getting_ready = asyncio.create_task(bridge.get_ready(1))
            await until(lambda: len(engine.said("ucinewgame")) == 2)
            await bridge.rest()
            assert not engine.runs[0].is_resting
            await getting_ready
            assert engine.runs[0].is_resting

    engine = Scripted("uci")
    asyncio.run(play())


@pytest.mark.parametrize(
    ("protocol", "answers"), [("uci", {"go": "", "stop": "bestmove a7a6"}), ("gtp", {"genmove": ""})]
)
def test_an_engine_thinks_no_longer_than_its_game_lasts(protocol, answers, monkeypatch):
    async def play():
        async with engine.bridge() as bridge:
            playing = asyncio.create_task(game(bridge, chess_turn() if protocol == "uci" else go_turn()))
            await until(lambda: engine.said("go", "genmove"))
            playing.cancel()
            await asyncio.wait([playing])
            await bridge.rest()
            [run] = engine.runs
            assert (engine.said("stop") and run.is_resting) if protocol == "uci" else run.has_ended

    monkeypatch.setattr(pool, "STOP_S", 30 if protocol == "uci" else 0.01)
    engine = Scripted(protocol, **answers)
    asyncio.run(play())


def test_a_broken_limit_forfeits_during_the_opponents_turn_and_only_that_game():
    async def play():
        async with reporting(engine) as (bridge, reports):
            with pytest.raises(Forfeit, match=f"the engine {LIMIT}"):
                async with bridge.sit(chess_turn()):
                    engine.runs[0].broken_limit = LIMIT
                    engine.exit()
                    await asyncio.Event().wait()
            assert await game(bridge, chess_turn()) == ["e7e5"]
            return [(report.broken_limit, report.fault) for report in reports]

    engine = Scripted("uci")
    assert asyncio.run(play()) == [(LIMIT, ""), ("", "")]


@pytest.mark.parametrize("move", ["e7e5", "a1a8"])
def test_a_move_that_was_found_by_breaking_a_limit_is_not_delivered(move, monkeypatch):
    def think(line):
        engine.runs[0].broken_limit = LIMIT
        return f"bestmove {move}"

    monkeypatch.setattr(engine_bridge, "QUICK_MOVE_S", -1)
    engine = Scripted("uci", go=think)
    with pytest.raises(Forfeit, match=LIMIT):
        engine.play(chess_turn())


def test_each_game_is_reported_with_its_own_log_marked_by_turn():
    def think(line):
        engine.runs[0].log.write(f"thought {len(engine.said('go'))}\n".encode())
        return "bestmove a1a8" if len(engine.said("go")) == 3 else "bestmove e7e5"

    async def play():
        async with reporting(engine) as (bridge, reports):
            await game(bridge, chess_turn())
            with pytest.raises(Forfeit):
                await game(bridge, chess_turn(), chess_turn())
            return reports

    engine = Scripted("uci", go=think)
    first, second = asyncio.run(play())
    assert first == RunReport(name="bob", cpu_ms=250, peak_memory_bytes=1000, log=first.log)
    assert (second.fault, second.fault_kind) == ("made an illegal move ('a1a8')", "illegal_move")
    lines = [line.rpartition("] ")[2] for line in second.log.splitlines()]
    assert lines == ["game 1, turn 1", "thought 2", "game 1, turn 2", "thought 3"]


@pytest.mark.parametrize(("result", "fault"), [("loss", "had not moved when its time ran out"), ("win", "")])
def test_a_loss_on_time_is_reported(result, fault):
    async def play():
        async with reporting(Scripted("uci")) as (bridge, reports):
            with pytest.raises(GameOver):
                async with bridge.sit(turn := chess_turn()):
                    raise GameOver(Result(turn, result, "timeout", ""))
            return [report.fault for report in reports]

    assert asyncio.run(play()) == [fault]


def test_an_engine_that_cannot_start_again_forfeits_with_a_report():
    def start(line):
        if engine.starts == 1:
            return "uciok"
        engine.runs[-1].broken_limit = LIMIT
        return engine.exit()

    async def play():
        async with reporting(engine) as (bridge, reports):
            engine.exit()
            await asyncio.sleep(0)
            with pytest.raises(Forfeit, match=LIMIT):
                await game(bridge, chess_turn())
            return reports

    engine = Scripted("uci", uci=start)
    [report] = asyncio.run(play())
    assert (report.broken_limit, report.peak_memory_bytes) == (LIMIT, 1000)
