"""The process that stores a program's output, and ends all that it started."""

import sys
from contextlib import closing

import psutil

from gamehall_clients.programs.output import MAX_BYTES, Output
from gamehall_clients.programs.parent_pipe import ParentPipe
from tests.support.halls import PATIENCE_S
from tests.support.stubborn import STUBBORN


def launch(parent_pipe, folder, script):
    launcher = [sys.executable, "-m", "gamehall_clients.programs.launcher", str(folder / "log"), str(folder)]
    return parent_pipe.spawn([*launcher, "sh", "-c", script])


def test_a_flood_of_output_is_cut_to_its_end(tmp_path):
    with closing(ParentPipe()) as parent_pipe:
        assert (
            launch(parent_pipe, tmp_path, f"yes | head -c {3 * MAX_BYTES}; printf oops >&2; exit 3").wait(PATIENCE_S)
            == 3
        )
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 2 * MAX_BYTES
    assert Output(tmp_path / "log").last_run() == "exited with status 3 after: oops"


def test_what_a_program_leaves_running_ends_with_it(tmp_path):
    script = STUBBORN.format(name="ann") + "until [ -e ann.pid ]; do sleep 0.01; done"
    with closing(ParentPipe()) as parent_pipe:
        assert launch(parent_pipe, tmp_path, script).wait(PATIENCE_S) == 0
    assert not psutil.pid_exists(int((tmp_path / "ann.pid").read_text()))
