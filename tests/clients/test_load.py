import asyncio
import json
import subprocess
from random import Random
from threading import Event
from unittest.mock import Mock

import pytest

from gamehall_clients.load import Plan, run_load
from gamehall_clients.load.corral import CorralBot
from gamehall_clients.load.lobby import JsonBot
from gamehall_clients.load.tally import Tally
from gamehall_proto.corral import Codec, Dialect
from tests.support.halls import GAMEHALL

CODEC = Codec(Dialect())
OPENED = CODEC.game(10) + CODEC.move(b"\0\0")


def load_until(condition, **plan):
    stop = Event()
    return run_load(Plan(ramp_s=0, duration_s=60, **plan), lambda summary: condition(summary) and stop.set(), stop)


def gamehall_load(*arguments, descriptors=256):
    limited = ["sh", "-c", f'ulimit -n {descriptors} && exec "$@"', "sh"]
    command = [*limited, *GAMEHALL, "load", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("cause", "script"),
    [
        ("dropped", OPENED),
        ("error_message", CODEC.error("no")),
        ("protocol", CODEC.lose),
        ("illegal_position", OPENED + CODEC.move(b"\0\0")),
        ("early_win", OPENED + CODEC.win),
        ("stalled", OPENED),
        ("unpaired", b""),
    ],
)
def test_load_counts_each_fault_under_its_cause(scripted, cause, script):
    port, _ = scripted(script, hang_up=cause == "dropped")
    stall_s = 0.5 if cause in ("stalled", "unpaired") else 60
    summary = load_until(lambda summary: cause in summary.errors, port=port, bots=2, think_ms=0, stall_s=stall_s)
    assert summary.errors[cause]
    assert summary.error_examples[cause]


def test_a_load_in_which_nothing_happens_exits_1_and_spreads_over_the_processes_it_needs(scripted):
    port, _ = scripted(b"", hang_up=False)
    result = gamehall_load("--port", port, "--bots", 30, "--ramp-s", 0, "--duration-s", 0.3, "--json", descriptors=64)
    summary = json.loads(result.stdout)
    assert (result.returncode, result.stderr) == (1, "")
    assert (summary["processes"], summary["errors"]) == (2, {"idle": 1})


def test_a_load_that_ends_before_its_bots_have_all_played_is_an_error(monkeypatch, scripted):
    port, _ = scripted(b"")
    monkeypatch.setattr("gamehall_clients.load.run._count", lambda _: Tally(moves=5, bots_played=4))
    summary = run_load(Plan(port=port, bots=10, ramp_s=0, duration_s=0.01))
    assert summary.errors == {"left_out": 1}
    assert summary.error_examples["left_out"].startswith("6 bots were still without a game")


def test_a_large_load_takes_longer_to_arrive_unless_told_otherwise():
    assert [Plan(bots=bots).ramp_s for bots in (2, 4000, 100_000)] == [2, 2, 50]
    assert Plan(bots=100_000, ramp_s=0).ramp_s == 0


@pytest.mark.parametrize(
    ("plan", "asked"),
    [
        (Plan(game="chess"), {}),
        (Plan(game="chess", ask_for_less=True), {"legal": False, "echo": False}),
        (Plan(game="plug-in", ask_for_less=True), {"legal": True, "echo": False}),
    ],
)
def test_bots_ask_for_less_only_when_told_to_and_keep_the_legal_moves_that_they_need(plan, asked):
    async def greeting():
        return JsonBot.factory(plan, Tally())().greeting()

    hello = json.loads(asyncio.run(greeting()).splitlines()[0])
    assert hello == {"do": "hello", "version": 1, **asked}


@pytest.mark.parametrize(("local_seats", "relays"), [({(0, 0), (0, 1)}, 4), ({(0, 0), (1, 1)}, 0)])
def test_a_relay_is_timed_between_opponents_and_not_between_two_games_that_run_alike(local_seats, relays):
    async def play():
        plan, openings, seats = Plan(think_ms=60_000), {}, {}
        for game, seat in [(0, 0), (0, 1), (1, 0), (1, 1)]:
            shared = (tally, CODEC, Random(seat), openings) if (game, seat) in local_seats else None
            bot = seats[game, seat] = CorralBot(plan, *(shared or (Tally(), CODEC, Random(seat), {})))
            bot.connection_made(Mock(is_closing=lambda: False))
            bot.data_received(CODEC.game(30) + (b"" if seat else CODEC.move(bytes([29, 0]))))
        for ply in range(5):
            for game in (0, 1):
                mover = seats[game, ply % 2]
                mover._move()
                seats[game, 1 - ply % 2].data_received(mover._transport.write.call_args.args[0])

    tally = Tally()
    asyncio.run(play())
    assert (tally.errors, tally.relays.total()) == ({}, relays)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bots", 0], "--bots"),
        (["--think-ms", "nan"], "--think-ms"),
        (["--processes", 1], "need 5 processes"),
        (["--ask-for-less"], "only json bots"),
    ],
)
def test_a_load_that_cannot_run_says_why_in_one_line(scripted, arguments, cause):
    port, _ = scripted(b"")
    result = gamehall_load("--port", port, *arguments)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert cause in line


def test_percentiles_of_added_tallies_are_within_two_percent():
    odd, even = Tally(), Tally()
    for ms in range(1, 1001):
        (odd if ms % 2 else even).count_relay(ms / 1000)
    assert [(odd + even).relay_percentile_s(p) for p in (50, 99, 100)] == pytest.approx([0.5, 0.99, 1], rel=0.02)


def test_bots_play_a_real_hall_without_an_error_and_time_its_relay(halls):
    hall = halls.serve({"corral.size": "10-30"})
    summary = load_until(lambda summary: summary.games >= 100, port=hall.port(), bots=40, think_ms=1, processes=2)
    assert summary.errors == {}
    assert summary.games >= 100
    assert summary.peak_playing <= summary.bots_played <= 40
    assert 0 < summary.relay_ms.p50 <= summary.relay_ms.p99 <= summary.relay_ms.max
