import json
import subprocess
from threading import Event

import pytest

from gamehall_clients.load import Plan, run_load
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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--bots", 0], "--bots"), (["--think-ms", "nan"], "--think-ms"), (["--processes", 1], "need 5 processes")],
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
    assert 0 < summary.relay_ms.p50 <= summary.relay_ms.p99 <= summary.relay_ms.max
