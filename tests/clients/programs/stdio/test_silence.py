"""What is said of a program that gives no answer. The test is the referee, and calls time when it is ready to."""

import asyncio
from dataclasses import replace

import pytest

from gamehall_clients import Result
from gamehall_clients.programs.launchers.plain_run import PlainRun
from gamehall_clients.programs.launchers.run import Exit
from gamehall_clients.programs.stdio import game
from gamehall_clients.programs.stdio.activity import Doing
from gamehall_clients.sdk.bots import Forfeit, Table
from gamehall_clients.sdk.seat import GameOver, Seat
from tests.support.halls import PATIENCE_S
from tests.support.stdio_programs import Watched, python, shell, until

TABLE = Table(7, "tictactoe", 0, ["ann", "bob"], {})
TURN = TABLE.turn({"view": {}, "legal": [1, 2], "time_ms": 600_000})
_SECOND_THREAD = "import sys, threading; threading.Thread(target=threading.Event().wait, daemon=True).start()\n"


@pytest.fixture(autouse=True)
def frequent_looks(monkeypatch):
    monkeypatch.setattr(game, "_LOOK_EVERY_S", 0.02)


@pytest.fixture
def long_grace(monkeypatch):
    monkeypatch.setattr(game, "GRACE_S", PATIENCE_S)


@pytest.fixture
def short_grace(monkeypatch):
    monkeypatch.setattr(game, "GRACE_S", 0.01)


def ended_when(words, condition, reason="timeout", turn=TURN, **settings):
    """The report of a game that ends in the first turn, once the condition holds of the bridge."""

    async def play():
        async with Watched(words, **settings) as bridge:
            await bridge.get_ready()
            with pytest.raises(GameOver):
                async with bridge.sit(TABLE) as decide:
                    deciding = asyncio.create_task(decide(turn))
                    await asyncio.sleep(0)
                    await until(lambda: condition(bridge))
                    assert not deciding.done()
                    deciding.cancel()
                    raise GameOver(Result(TABLE, "loss", reason, "", forfeit=reason if reason == "timeout" else ""))
            return bridge.reports

    [report] = asyncio.run(play())
    return report


def has_read_and_is(doing):
    return lambda bridge: not bridge.process.unread_bytes() and doing in bridge.process.look()


def first_answer(words):
    async def play():
        async with Watched(words) as bridge, bridge.sit(TABLE) as decide:
            return await decide(TURN)

    return asyncio.run(play())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (python("import sys\nfor line in sys.stdin: print(1)"), "did not flush its answer to turn 1"),
        (shell("while read line; do printf 1; done"), "did not end its answer `1` with a newline"),
        (shell("cat >/dev/null; true"), "read turn 1 and waited for more input without answering"),
    ],
)
def test_a_program_that_is_certain_not_to_answer_forfeits_without_waiting_for_its_clock(words, message, long_grace):
    with pytest.raises(Forfeit, match=message):
        first_answer(words)


@pytest.mark.parametrize(
    "answering",
    [
        "threading.Timer(0.3, answer).start()",
        "signal.signal(signal.SIGALRM, answer); signal.setitimer(signal.ITIMER_REAL, 0.3)",
        "os.fork() or (time.sleep(0.3), answer(), os._exit(0))",
    ],
)
def test_a_program_may_read_on_while_something_else_works_out_its_answer(answering):
    source = "import os, signal, threading, time\ndef answer(*_): os.write(1, b'2\\n')\n"
    assert first_answer(python(f"{source}input()\n{answering}\nos.read(0, 1)")) == 2


def test_a_forgotten_flush_beside_another_thread_is_suspected_and_then_proved(long_grace):
    words = python(f"{_SECOND_THREAD}for line in sys.stdin: print(1)")
    report = ended_when(words, lambda bridge: b"seems idle" in bridge.logged and bridge.process.look().is_idle)
    assert report.fault.startswith("did not flush its answer to turn 1")
    assert f"the program {report.fault}" in report.log


@pytest.mark.parametrize(
    ("script", "doing", "message"),
    [
        (
            "while :; do :; done",
            Doing.COMPUTING,
            "hung or was too slow: it was still computing turn 1 when its 600,000",
        ),
        ("exec sleep 60", Doing.SLEEPING, "hung: it had read turn 1, and was asleep or blocked when its 600,000 ms"),
    ],
)
def test_a_hang_is_told_by_what_the_program_was_doing(script, doing, message, short_grace):
    assert ended_when(shell(f"read line; {script}"), has_read_and_is(doing)).fault.startswith(message)


def test_a_start_that_outlasts_the_clock_is_called_that(short_grace):
    report = ended_when(shell("exec sleep 60"), lambda bridge: True, start_up_s=0.01)
    assert report.fault.startswith("was still starting when its 600,000 ms had run out")


def test_thinking_when_the_game_ends_otherwise_is_no_fault(short_grace):
    assert not ended_when(shell("read line; exec sleep 60"), has_read_and_is(Doing.SLEEPING), "kicked").fault


def test_in_real_time_a_program_that_has_stopped_answering_is_told_so(monkeypatch, short_grace):
    words, tick = shell("read line; exec sleep 60"), replace(TURN, real_time=True, time_ms=None)
    monkeypatch.setattr(game, "_MIN_SILENCE_S", PATIENCE_S)
    assert not ended_when(words, has_read_and_is(Doing.SLEEPING), "time_limit", tick).fault
    monkeypatch.setattr(game, "_MIN_SILENCE_S", 0)
    assert (
        "asleep or blocked when the game ended" in ended_when(words, has_read_and_is(Doing.SLEEPING), "x", tick).fault
    )


def test_a_broken_limit_forfeits_during_the_opponents_turn(monkeypatch):
    async def ended(run, really=PlainRun.ended):
        return Exit((await really(run)).status, broken_limit="used more than 1 MB of memory")

    monkeypatch.setattr(PlainRun, "ended", ended)

    async def play():
        async with Watched(shell("read line; echo 1; read line")) as bridge:
            with pytest.raises(Forfeit, match=r"^the program used more than 1 MB of memory$"):
                async with bridge.sit(TABLE) as decide:
                    await decide(TURN)
                    bridge.process.run.kill()
                    await asyncio.Event().wait()
            return bridge.reports

    [report] = asyncio.run(play())
    assert (report.broken_limit, report.fault) == ("used more than 1 MB of memory", "")


def test_a_program_whose_time_runs_out_at_a_table_is_ended_and_blamed_while_the_others_play_on():
    start = {"game": 1, "kind": "cards", "seat": 0, "players": ["ann", "bob", "cy"], "options": {}, "token": ""}
    state = {"view": None, "your_turn": True, "position": 1, "time_ms": 10**9}

    async def play():
        async with Watched(shell("read line; echo asked >&2; exec sleep 60")) as bridge:
            await bridge.get_ready()
            seat = Seat(bridge.bot, start, connection=None)
            seat.hear(state | {"forfeits": [{"seat": 1, "reason": "timeout"}]})
            await until(lambda: b"asked" in bridge.logged)
            assert not bridge.reports
            seat.hear(state | {"your_turn": False, "forfeits": [{"seat": 0, "reason": "timeout"}]})
            await until(lambda: bridge.reports)
            assert bridge.process is None
            await seat.close()
            return bridge.reports

    [report] = asyncio.run(play())
    assert report.fault.startswith("hung") and "had run out" in report.fault
