import subprocess
import sys

import pytest

from gamehall_bus.process.runtime import STALL_S, SteadyClock


def test_the_clock_leaves_out_a_stall_for_good():
    clock = SteadyClock(iter([1.05, 12.0, 12.5]).__next__)
    assert clock.read(expected_by=1) == 1.05
    assert clock.read(expected_by=2) == pytest.approx(2 + STALL_S)
    assert clock.read(expected_by=3) == pytest.approx(2.5 + STALL_S)


def test_a_users_text_stays_on_one_line_of_the_log():
    program = "import logging, sys, gamehall_bus.process.logs as l; l.configure('node', l.LogSettings())"
    program += "; logging.info('%s', sys.argv[1])"
    log = subprocess.run([sys.executable, "-c", program, "é\nforged\x1b[2J"], capture_output=True, text=True).stderr
    assert log.endswith(" INFO node: é\\nforged\\x1b[2J\n")
