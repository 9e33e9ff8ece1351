import subprocess
import sys

import psutil
import pytest

from tests.support.halls import ROOT, play_corral, require_program


@pytest.fixture
def make(tmp_path):
    """Runs make in a folder of its own, where the tests' environment stands as an up-to-date .venv."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    command = [require_program("make"), "--file", ROOT / "Makefile", "--assume-old=.venv/.runtime"]
    return lambda *targets: subprocess.run([*command, *targets], cwd=tmp_path, check=True)


def test_srvrs_run_side_by_side_each_on_its_one_port_and_clnts_play_there(make, halls, tmp_path):
    make("clean", "clnt", "srvr")
    srvr = [tmp_path / "srvr", "--host", "127.0.0.1", "--data-dir", tmp_path / "data", "--referees=1"]

    for base_port in (halls.base_port(), halls.base_port()):
        hall = halls.start([*srvr, "-p", base_port + 1], base_port)
        [gateway] = hall.processes("gateway")
        listening = {each.laddr.port for each in gateway.net_connections() if each.status == psutil.CONN_LISTEN}
        assert listening == {hall.port()}
        assert play_corral(hall.port(), clnt=[tmp_path / "clnt"])


def test_clean_removes_the_programs_and_keeps_the_environment_and_the_data(make, tmp_path):
    (tmp_path / "gamehall-data").mkdir()
    make("clnt", "srvr")
    make("clean")
    assert {path.name for path in tmp_path.iterdir()} == {".venv", "gamehall-data"}
